apiVersion: apps/v1
kind: Deployment
metadata:
  name: consensus
  labels: { proofloop/service: 'true' }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: consensus }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: consensus
        proofloop/service: 'true'
        proofloop/postgres: 'true'
    spec:
      terminationGracePeriodSeconds: 70
      containers:
        - name: service
          image: proofloop
          args: [serve, consensus]
          envFrom:
            - configMapRef: { name: proofloop-environment }
          env:
            - name: NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: CONSENSUS_NATS_PASSWORD } }
            - name: PROOFLOOP_NATS_URL
              value: $(NATS_SCHEME)://consensus:$(NATS_PASSWORD)@$(NATS_ADDRESS)
            - name: DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: CONSENSUS_DATABASE_PASSWORD } }
            - name: PROOFLOOP_DATABASE_URL
              value: postgres://proofloop_consensus:$(DATABASE_PASSWORD)@$(DATABASE_ADDRESS)
            - name: PROOFLOOP_INTERNAL_TOKEN
              valueFrom: { secretKeyRef: { name: proofloop, key: INTERNAL_TOKEN } }
            - name: PROOFLOOP_MODEL_PROXY_URL
              value: http://model-proxy:7420
            - name: PROOFLOOP_DRAIN_SECONDS
              value: '30'
          resources:
            requests: { cpu: 50m, memory: 192Mi }
            limits: { memory: 512Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: consensus
  labels: { proofloop/service: 'true' }
spec:
  selector: { app.kubernetes.io/name: consensus }
  ports: [{ name: http, port: 7420 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: consensus
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: consensus }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: consensus
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: consensus }
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 7420 }]
      from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [interview, verification] }
  egress:
    - ports: [{ port: 7420 }]
      to:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [model-proxy] }
