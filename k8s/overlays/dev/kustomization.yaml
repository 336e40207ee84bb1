# One replica of each service, with Postgres, NATS and MinIO beside them. Nothing is replicated.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: proofloop
resources:
  - ../../base
  - ../../../deploy/nats
  - ../../../deploy/postgres
  - postgres.yaml
  - nats.yaml
  - minio.yaml
# Built on this machine and loaded into the cluster. Any tag but `latest` keeps them from being pulled.
images:
  - { name: proofloop, newTag: dev }
  - { name: proofloop-worker, newTag: dev }
patches:
  - target: { kind: Deployment, labelSelector: proofloop/sandbox }
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: { cpu: 250m, memory: 512Mi }
