apiVersion: apps/v1
kind: Deployment
metadata:
  name: verification
  labels: { proofloop/sandbox: 'true', proofloop/service: 'true' }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: verification }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: verification
        proofloop/service: 'true'
        proofloop/postgres: 'true'
        proofloop/s3: 'true'
        proofloop/internet: 'true'
    spec:
      terminationGracePeriodSeconds: 640
      containers:
        - name: service
          image: proofloop-worker
          args: [serve, verification]
          envFrom:
            - configMapRef: { name: proofloop-environment }
            - secretRef: { name: proofloop-registries, optional: true }
          env:
            - name: NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: VERIFICATION_NATS_PASSWORD } }
            - name: PROOFLOOP_NATS_URL
              value: $(NATS_SCHEME)://verification:$(NATS_PASSWORD)@$(NATS_ADDRESS)
            - name: DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: VERIFICATION_DATABASE_PASSWORD } }
            - name: PROOFLOOP_DATABASE_URL
              value: postgres://proofloop_verification:$(DATABASE_PASSWORD)@$(DATABASE_ADDRESS)
            - name: PROOFLOOP_S3_ACCESS_KEY
              valueFrom: { secretKeyRef: { name: proofloop, key: S3_ACCESS_KEY } }
            - name: PROOFLOOP_S3_SECRET_KEY
              valueFrom: { secretKeyRef: { name: proofloop, key: S3_SECRET_KEY } }
            - name: PROOFLOOP_INTERNAL_TOKEN
              valueFrom: { secretKeyRef: { name: proofloop, key: INTERNAL_TOKEN } }
            - name: PROOFLOOP_VAULT_KEY
              valueFrom: { secretKeyRef: { name: proofloop, key: VAULT_KEY } }
            - name: PROOFLOOP_CONSENSUS_URL
              value: http://consensus:7420
            - name: PROOFLOOP_MODEL_PROXY_URL
              value: http://model-proxy:7420
            - name: PROOFLOOP_WORK_DIR
              value: /var/lib/proofloop
            - name: PROOFLOOP_DRAIN_SECONDS
              value: '600'
          resources:
            requests: { cpu: '2', memory: 4Gi }
            limits: { memory: 16Gi }
          volumeMounts:
            - { name: work, mountPath: /var/lib/proofloop }
      volumes:
        - { name: work, emptyDir: { sizeLimit: 50Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: verification
  labels: { proofloop/service: 'true' }
spec:
  selector: { app.kubernetes.io/name: verification }
  ports: [{ name: http, port: 7420 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: verification
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: verification }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: verification
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: verification }
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 7420 }]
      from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway, interview] }
  egress:
    - ports: [{ port: 7420 }]
      to:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [consensus, model-proxy] }
