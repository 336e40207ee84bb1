# Scales the workers on the jobs that wait in JetStream.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - scaled-objects.yaml
