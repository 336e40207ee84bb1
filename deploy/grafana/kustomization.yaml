# The dashboards, under the label that Grafana's sidecar looks for.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: proofloop-dashboards
    options:
      disableNameSuffixHash: true
      labels: { grafana_dashboard: '1' }
    files:
      - dashboards/overview.json
      - dashboards/concurrency.json
      - dashboards/verification.json
      - dashboards/cost.json
      - dashboards/benchmarks.json
