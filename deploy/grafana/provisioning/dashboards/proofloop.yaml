apiVersion: 1
providers:
  - name: Proofloop
    folder: Proofloop
    type: file
    options: { path: /etc/grafana/dashboards }
