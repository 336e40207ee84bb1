apiVersion: apps/v1
kind: Deployment
metadata:
  name: orchestrator
  labels: { proofloop/service: 'true' }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: orchestrator }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: orchestrator
        proofloop/service: 'true'
        proofloop/postgres: 'true'
    spec:
      terminationGracePeriodSeconds: 70
      containers:
        - name: service
          image: proofloop
          args: [serve, orchestrator]
          envFrom:
            - configMapRef: { name: proofloop-environment }
          env:
            - name: NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: ORCHESTRATOR_NATS_PASSWORD } }
            - name: PROOFLOOP_NATS_URL
              value: $(NATS_SCHEME)://orchestrator:$(NATS_PASSWORD)@$(NATS_ADDRESS)
            - name: DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: ORCHESTRATOR_DATABASE_PASSWORD } }
            - name: PROOFLOOP_DATABASE_URL
              value: postgres://proofloop_orchestrator:$(DATABASE_PASSWORD)@$(DATABASE_ADDRESS)
            - name: PROOFLOOP_DRAIN_SECONDS
              value: '30'
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: orchestrator
  labels: { proofloop/service: 'true' }
spec:
  selector: { app.kubernetes.io/name: orchestrator }
  ports: [{ name: http, port: 7420 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: orchestrator
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: orchestrator }
