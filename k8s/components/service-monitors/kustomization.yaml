# For the Prometheus Operator: scraping, the alerts, and the dashboards for Grafana's sidecar.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - service-monitor.yaml
  - alerts.yaml
  - ../../../deploy/grafana
