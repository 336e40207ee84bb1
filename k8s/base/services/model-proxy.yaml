apiVersion: apps/v1
kind: Deployment
metadata:
  name: model-proxy
  labels: { proofloop/service: 'true' }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: model-proxy }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: model-proxy
        proofloop/service: 'true'
        proofloop/postgres: 'true'
        proofloop/internet: 'true'
    spec:
      terminationGracePeriodSeconds: 70
      containers:
        - name: service
          image: proofloop
          args: [serve, model-proxy]
          envFrom:
            - configMapRef: { name: proofloop-environment }
            - secretRef: { name: proofloop-models, optional: true }
          env:
            - name: NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: MODEL_PROXY_NATS_PASSWORD } }
            - name: PROOFLOOP_NATS_URL
              value: $(NATS_SCHEME)://model-proxy:$(NATS_PASSWORD)@$(NATS_ADDRESS)
            - name: DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: MODEL_PROXY_DATABASE_PASSWORD } }
            - name: PROOFLOOP_DATABASE_URL
              value: postgres://proofloop_model_proxy:$(DATABASE_PASSWORD)@$(DATABASE_ADDRESS)
            - name: PROOFLOOP_DRAIN_SECONDS
              value: '30'
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: model-proxy
  labels: { proofloop/service: 'true' }
spec:
  selector: { app.kubernetes.io/name: model-proxy }
  ports: [{ name: http, port: 7420 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: model-proxy
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: model-proxy }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: model-proxy
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: model-proxy }
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 7420 }]
      from:
        - podSelector:
            matchExpressions:
              - {
                  key: app.kubernetes.io/name,
                  operator: In,
                  values: [interview, execution, verification, consensus],
                }
