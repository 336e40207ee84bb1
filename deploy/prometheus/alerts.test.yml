# `promtool test rules alerts.test.yml`. Each alert stays quiet at first, and then fires.
rule_files: [alerts.yml]
tests:
  - name: ProofloopServiceDown
    interval: 1m
    input_series:
      - series: up{job="proofloop", service="gateway"}
        values: 1x30
      - series: up{job="proofloop", service="interview"}
        values: 1x30
      - series: up{job="proofloop", service="orchestrator"}
        values: 1x30
      - series: up{job="proofloop", service="verification"}
        values: 1x30
      - series: up{job="proofloop", service="artifacts"}
        values: 1x30
      - series: up{job="proofloop", service="model-proxy"}
        values: 1x30
      - series: up{job="proofloop", service="gateway", instance="second"}
        values: 0x30
      - series: up{job="proofloop", service="execution"}
        values: 1x10 0x20
      - series: up{job="proofloop", service="consensus"}
        values: 1x10 stale
    alert_rule_test:
      - { eval_time: 12m, alertname: ProofloopServiceDown }
      - eval_time: 15m
        alertname: ProofloopServiceDown
        exp_alerts:
          - exp_labels: { severity: critical, service: execution }
            exp_annotations:
              summary: No replica of execution answers.
          - exp_labels: { severity: critical, service: consensus }
            exp_annotations:
              summary: No replica of consensus answers.

  - name: ProofloopQueueLagging
    interval: 1m
    input_series:
      - series: proofloop_queue_lag_seconds{kind="attempt"}
        values: 0+60x20
      - series: proofloop_queue_lag_seconds{kind="check"}
        values: 200x20
    alert_rule_test:
      - { eval_time: 9m, alertname: ProofloopQueueLagging }
      - eval_time: 12m
        alertname: ProofloopQueueLagging
        exp_alerts:
          - exp_labels: { severity: warning, kind: attempt }
            exp_annotations:
              summary: attempt jobs wait more than five minutes for a worker.

  - name: ProofloopJobsFaulting
    interval: 1m
    input_series:
      - series: proofloop_job_faults_total{cause="platform"}
        values: 0x30 0+2x30
      - series: proofloop_job_faults_total{cause="setup"}
        values: 0+5x60
    alert_rule_test:
      - { eval_time: 30m, alertname: ProofloopJobsFaulting }
      - eval_time: 50m
        alertname: ProofloopJobsFaulting
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Workers keep failing or losing jobs.

  - name: ProofloopRunsEndingInError
    interval: 1m
    input_series:
      - series: proofloop_runs_total{outcome="error"}
        values: 0+1x90
      - series: proofloop_runs_total{outcome="verified"}
        values: 0+10x40 400x50
    alert_rule_test:
      - { eval_time: 40m, alertname: ProofloopRunsEndingInError }
      - eval_time: 80m
        alertname: ProofloopRunsEndingInError
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: More than a fifth of runs end as error.

  - name: ProofloopGatewayErrors
    interval: 1m
    input_series:
      - series: proofloop_http_request_seconds_count{service="gateway", route="/v1/runs", status="200"}
        values: 0+100x60
      - series: proofloop_http_request_seconds_count{service="gateway", route="/v1/runs", status="503"}
        values: 0+1x30 30+20x30
      - series: proofloop_http_request_seconds_count{service="gateway", route="/readyz", status="503"}
        values: 0+100x60
    alert_rule_test:
      - { eval_time: 30m, alertname: ProofloopGatewayErrors }
      - eval_time: 50m
        alertname: ProofloopGatewayErrors
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: More than 5% of API requests fail.

  - name: ProofloopProviderPressure
    interval: 1m
    input_series:
      - series: proofloop_model_calls_total{upstream="a", outcome="ok"}
        values: 0+100x70
      - series: proofloop_model_pressure_total{upstream="a"}
        values: 0+3x30 90+50x40
    alert_rule_test:
      - { eval_time: 30m, alertname: ProofloopProviderPressure }
      - eval_time: 60m
        alertname: ProofloopProviderPressure
        exp_alerts:
          - exp_labels: { severity: warning, upstream: a }
            exp_annotations:
              summary: a keeps refusing calls as too many.

  - name: ProofloopProviderFailing
    interval: 1m
    input_series:
      - series: proofloop_model_calls_total{upstream="a", outcome="ok"}
        values: 0+10x60
      - series: proofloop_model_calls_total{upstream="a", outcome="abandoned"}
        values: 0+10x60
      - series: proofloop_model_calls_total{upstream="a", outcome="auth"}
        values: 0x30 0+20x30
    alert_rule_test:
      - { eval_time: 30m, alertname: ProofloopProviderFailing }
      - eval_time: 55m
        alertname: ProofloopProviderFailing
        exp_alerts:
          - exp_labels: { severity: critical, upstream: a }
            exp_annotations:
              summary: More than a quarter of the calls to a fail.

  - name: ProofloopWorkPaused
    interval: 1m
    input_series:
      - series: proofloop_jobs{kind="attempt", state="deferred"}
        values: 1x5 0x20 2x30
      - series: proofloop_jobs{kind="attempt", state="running"}
        values: 4x60
    alert_rule_test:
      - { eval_time: 5m, alertname: ProofloopWorkPaused }
      - { eval_time: 30m, alertname: ProofloopWorkPaused }
      - eval_time: 45m
        alertname: ProofloopWorkPaused
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Jobs wait for a provider's quota to be renewed.

  - name: ProofloopSpendHigh
    interval: 1m
    input_series:
      - series: proofloop_model_spend_usd_total{upstream="a"}
        values: 0+1x70 70+5x50
    alert_rule_test:
      - { eval_time: 70m, alertname: ProofloopSpendHigh }
      - eval_time: 110m
        alertname: ProofloopSpendHigh
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Models cost more than 100 USD in the last hour.

  - name: ProofloopChecksInconclusive
    interval: 1m
    input_series:
      - series: proofloop_findings_total{grade="proven"}
        values: 0+10x130
      - series: proofloop_findings_total{grade="inconclusive"}
        values: 0+1x60 60+10x70
    alert_rule_test:
      - { eval_time: 60m, alertname: ProofloopChecksInconclusive }
      - eval_time: 120m
        alertname: ProofloopChecksInconclusive
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: More than a fifth of checks cannot run, or flip.

  - name: ProofloopBenchmarkFailed
    interval: 1m
    input_series:
      - series: proofloop_benchmark_passed{benchmark="r-run"}
        values: 1x5 0x5
    alert_rule_test:
      - { eval_time: 4m, alertname: ProofloopBenchmarkFailed }
      - eval_time: 8m
        alertname: ProofloopBenchmarkFailed
        exp_alerts:
          - exp_labels: { severity: info, benchmark: r-run }
            exp_annotations:
              summary: The latest r-run benchmark missed its target.
