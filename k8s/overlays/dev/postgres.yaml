apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  selector:
    matchLabels: { app.kubernetes.io/name: postgres }
  template:
    metadata:
      labels: { app.kubernetes.io/name: postgres }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: postgres
          image: postgres:17
          args: [postgres, -c, max_connections=200]
          env:
            - name: PGDATA
              value: /var/lib/postgresql/data/cluster
            - name: POSTGRES_DB
              value: proofloop
            - name: POSTGRES_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: POSTGRES_PASSWORD } }
            - name: GATEWAY_DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: GATEWAY_DATABASE_PASSWORD } }
            - name: INTERVIEW_DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: INTERVIEW_DATABASE_PASSWORD } }
            - name: ORCHESTRATOR_DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: ORCHESTRATOR_DATABASE_PASSWORD } }
            - name: VERIFICATION_DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: VERIFICATION_DATABASE_PASSWORD } }
            - name: CONSENSUS_DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: CONSENSUS_DATABASE_PASSWORD } }
            - name: ARTIFACTS_DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: ARTIFACTS_DATABASE_PASSWORD } }
            - name: MODEL_PROXY_DATABASE_PASSWORD
              valueFrom: { secretKeyRef: { name: proofloop, key: MODEL_PROXY_DATABASE_PASSWORD } }
          readinessProbe:
            exec: { command: [pg_isready, -h, 127.0.0.1] }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: tmp, mountPath: /tmp }
            - { name: config, mountPath: /docker-entrypoint-initdb.d, readOnly: true }
            - { name: tmp, mountPath: /var/run/postgresql }
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: config, configMap: { name: proofloop-postgres } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 10Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  selector: { app.kubernetes.io/name: postgres }
  ports: [{ name: client, port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postgres
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: postgres }
  ingress:
    - ports: [{ port: 5432 }]
      from:
        - podSelector: { matchLabels: { proofloop/postgres: 'true' } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-postgres
spec:
  podSelector:
    matchLabels: { proofloop/postgres: 'true' }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5432 }]
      to:
        - podSelector: { matchLabels: { app.kubernetes.io/name: postgres } }
