apiVersion: apps/v1
kind: Deployment
metadata:
  name: execution
  labels: { proofloop/sandbox: 'true', proofloop/service: 'true' }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: execution }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: execution
        proofloop/service: 'true'
        proofloop/s3: 'true'
        proofloop/internet: 'true'
    spec:
      terminationGracePeriodSeconds: 640
      containers:
        - name: service
          image: proofloop-worker
          args: [serve, execution]
          envFrom:
            - configMapRef: { name: proofloop-environment }
            - secretRef: { name: proofloop-registries, optional: true }
          env:
            - name: NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: EXECUTION_NATS_PASSWORD } }
            - name: PROOFLOOP_NATS_URL
              value: $(NATS_SCHEME)://execution:$(NATS_PASSWORD)@$(NATS_ADDRESS)
            - name: PROOFLOOP_S3_ACCESS_KEY
              valueFrom: { secretKeyRef: { name: proofloop, key: S3_ACCESS_KEY } }
            - name: PROOFLOOP_S3_SECRET_KEY
              valueFrom: { secretKeyRef: { name: proofloop, key: S3_SECRET_KEY } }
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
  name: execution
  labels: { proofloop/service: 'true' }
spec:
  selector: { app.kubernetes.io/name: execution }
  ports: [{ name: http, port: 7420 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: execution
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: execution }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: execution
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: execution }
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{ port: 7420 }]
      to:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [model-proxy] }
