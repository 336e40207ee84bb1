apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
spec:
  serviceName: nats
  selector:
    matchLabels: { app.kubernetes.io/name: nats }
  template:
    metadata:
      labels: { app.kubernetes.io/name: nats }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: nats
          image: nats:2.10-alpine
          args:
            [
              nats-server,
              --config,
              /etc/nats/server.conf,
              --store_dir,
              /data,
              --port,
              '4222',
              --http_port,
              '8222',
            ]
          env:
            - name: GATEWAY_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: GATEWAY_NATS_PASSWORD } }
            - name: INTERVIEW_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: INTERVIEW_NATS_PASSWORD } }
            - name: ORCHESTRATOR_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: ORCHESTRATOR_NATS_PASSWORD } }
            - name: EXECUTION_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: EXECUTION_NATS_PASSWORD } }
            - name: VERIFICATION_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: VERIFICATION_NATS_PASSWORD } }
            - name: CONSENSUS_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: CONSENSUS_NATS_PASSWORD } }
            - name: ARTIFACTS_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: ARTIFACTS_NATS_PASSWORD } }
            - name: MODEL_PROXY_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: MODEL_PROXY_NATS_PASSWORD } }
          readinessProbe:
            httpGet: { path: /healthz, port: 8222 }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            - { name: config, mountPath: /etc/nats, readOnly: true }
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: config, configMap: { name: proofloop-nats } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 1Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  selector: { app.kubernetes.io/name: nats }
  ports: [{ name: client, port: 4222 }, { name: monitor, port: 8222 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: nats }
  ingress:
    - ports: [{ port: 4222 }]
      from:
        - podSelector: { matchLabels: { proofloop/service: 'true' } }
    # KEDA reads the backlog here.
    - ports: [{ port: 8222 }]
      from:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: keda } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-nats
spec:
  podSelector:
    matchLabels: { proofloop/service: 'true' }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 4222 }]
      to:
        - podSelector: { matchLabels: { app.kubernetes.io/name: nats } }
