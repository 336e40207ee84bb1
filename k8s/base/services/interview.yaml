apiVersion: apps/v1
kind: Deployment
metadata:
  name: interview
  labels: { proofloop/service: 'true' }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: interview }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: interview
        proofloop/service: 'true'
        proofloop/postgres: 'true'
        proofloop/s3: 'true'
    spec:
      terminationGracePeriodSeconds: 160
      containers:
        - name: service
          image: proofloop
          args: [serve, interview]
          envFrom:
            - configMapRef: { name: proofloop-environment }
          env:
            - name: NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: INTERVIEW_NATS_PASSWORD } }
            - name: PROOFLOOP_NATS_URL
              value: $(NATS_SCHEME)://interview:$(NATS_PASSWORD)@$(NATS_ADDRESS)
            - name: DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: INTERVIEW_DATABASE_PASSWORD } }
            - name: PROOFLOOP_DATABASE_URL
              value: postgres://proofloop_interview:$(DATABASE_PASSWORD)@$(DATABASE_ADDRESS)
            - name: PROOFLOOP_S3_ACCESS_KEY
              valueFrom: { secretKeyRef: { name: proofloop, key: S3_ACCESS_KEY } }
            - name: PROOFLOOP_S3_SECRET_KEY
              valueFrom: { secretKeyRef: { name: proofloop, key: S3_SECRET_KEY } }
            - name: PROOFLOOP_INTERNAL_TOKEN
              valueFrom: { secretKeyRef: { name: proofloop, key: INTERNAL_TOKEN } }
            - name: PROOFLOOP_VERIFICATION_URL
              value: http://verification:7420
            - name: PROOFLOOP_CONSENSUS_URL
              value: http://consensus:7420
            - name: PROOFLOOP_MODEL_PROXY_URL
              value: http://model-proxy:7420
            - name: PROOFLOOP_WORK_DIR
              value: /var/lib/proofloop
            - name: PROOFLOOP_DRAIN_SECONDS
              value: '120'
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          volumeMounts:
            - { name: work, mountPath: /var/lib/proofloop }
      volumes:
        - { name: work, emptyDir: { sizeLimit: 10Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: interview
  labels: { proofloop/service: 'true' }
spec:
  selector: { app.kubernetes.io/name: interview }
  ports: [{ name: http, port: 7420 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: interview
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: interview }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: interview
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: interview }
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 7420 }]
      from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway] }
  egress:
    - ports: [{ port: 7420 }]
      to:
        - podSelector:
            matchExpressions:
              - {
                  key: app.kubernetes.io/name,
                  operator: In,
                  values: [verification, consensus, model-proxy],
                }
