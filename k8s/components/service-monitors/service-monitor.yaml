apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: proofloop
spec:
  selector:
    matchLabels: { proofloop/service: 'true' }
  endpoints:
    - port: http
      interval: 15s
      # Some metrics name their service themselves, as the target's label does.
      honorLabels: true
      relabelings: [{ targetLabel: job, replacement: proofloop }]
