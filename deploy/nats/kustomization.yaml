apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: proofloop-nats
    files: [server.conf, users.conf]
