apiVersion: apps/v1
kind: Deployment
metadata:
  name: artifacts
  labels: { proofloop/service: 'true' }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: artifacts }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: artifacts
        proofloop/service: 'true'
        proofloop/postgres: 'true'
        proofloop/s3: 'true'
        proofloop/internet: 'true'
    spec:
      terminationGracePeriodSeconds: 70
      containers:
        - name: service
          image: proofloop
          args: [serve, artifacts]
          envFrom:
            - configMapRef: { name: proofloop-environment }
          env:
            - name: NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: ARTIFACTS_NATS_PASSWORD } }
            - name: PROOFLOOP_NATS_URL
              value: $(NATS_SCHEME)://artifacts:$(NATS_PASSWORD)@$(NATS_ADDRESS)
            - name: DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: ARTIFACTS_DATABASE_PASSWORD } }
            - name: PROOFLOOP_DATABASE_URL
              value: postgres://proofloop_artifacts:$(DATABASE_PASSWORD)@$(DATABASE_ADDRESS)
            - name: PROOFLOOP_S3_ACCESS_KEY
              valueFrom: { secretKeyRef: { name: proofloop, key: S3_ACCESS_KEY } }
            - name: PROOFLOOP_S3_SECRET_KEY
              valueFrom: { secretKeyRef: { name: proofloop, key: S3_SECRET_KEY } }
            - name: PROOFLOOP_INTERNAL_TOKEN
              valueFrom: { secretKeyRef: { name: proofloop, key: INTERNAL_TOKEN } }
            - name: PROOFLOOP_DRAIN_SECONDS
              value: '30'
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
      volumes:
        # An upload is unpacked here before it is stored.
        - { name: tmp, emptyDir: { sizeLimit: 20Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: artifacts
  labels: { proofloop/service: 'true' }
spec:
  selector: { app.kubernetes.io/name: artifacts }
  ports: [{ name: http, port: 7420 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: artifacts
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: artifacts }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: artifacts
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: artifacts }
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 7420 }]
      from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway] }
