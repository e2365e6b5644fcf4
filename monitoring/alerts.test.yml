# For promtool test rules. In each case all is well for an hour, and then it is not.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: 'up{job="waybill"}'
        values: 1x59 0x60
    alert_rule_test:
      - { eval_time: 55m, alertname: WaybillDown, exp_alerts: [] }
      - eval_time: 110m
        alertname: WaybillDown
        exp_alerts:
          - exp_labels: { job: waybill, severity: critical }
            exp_annotations:
              summary: A node cannot be scraped. Check its process, its database and the metrics key.

  - interval: 1m
    input_series:
      - series: 'waybill_database_up{job="waybill"}'
        values: 1x59 0x60
    alert_rule_test:
      - { eval_time: 55m, alertname: WaybillDatabaseDown, exp_alerts: [] }
      - eval_time: 110m
        alertname: WaybillDatabaseDown
        exp_alerts:
          - exp_labels: { job: waybill, severity: critical }
            exp_annotations:
              summary: The database is away or its disk is full. Run waybill doctor.

  - interval: 1m
    input_series:
      - series: 'waybill_http_requests_total{job="waybill", code="202"}'
        values: 0+100x120
      - series: 'waybill_http_requests_total{job="waybill", code="503"}'
        values: 0+1x59 60+20x60
    alert_rule_test:
      - { eval_time: 55m, alertname: WaybillServerErrors, exp_alerts: [] }
      - eval_time: 110m
        alertname: WaybillServerErrors
        exp_alerts:
          - exp_labels: { job: waybill, severity: critical }
            exp_annotations:
              summary: Over 5% of requests get a 5xx. The log has the cause.

  - interval: 1m
    input_series:
      - series: 'waybill_backlog_size{job="waybill"}'
        values: 0+10x120
      - series: 'waybill_attempts_total{job="waybill", outcome="succeeded"}'
        values: 0+10x59 600x60
    alert_rule_test:
      - { eval_time: 55m, alertname: WaybillNotDelivering, exp_alerts: [] }
      - eval_time: 110m
        alertname: WaybillNotDelivering
        exp_alerts:
          - exp_labels: { job: waybill, severity: critical }
            exp_annotations:
              summary: The backlog grows and nothing is attempted. Check that a node which delivers is running.

  - interval: 1m
    input_series:
      - series: 'waybill_attempts_total{job="waybill", outcome="succeeded"}'
        values: 0+100x120
      - series: 'waybill_attempts_total{job="waybill", outcome="timeout"}'
        values: 0+50x59 3000+200x60
    alert_rule_test:
      - { eval_time: 55m, alertname: WaybillAttemptsFailing, exp_alerts: [] }
      - eval_time: 110m
        alertname: WaybillAttemptsFailing
        exp_alerts:
          - exp_labels: { job: waybill, severity: warning }
            exp_annotations:
              summary: Most attempts fail. If many endpoints do, check DNS, the network and the egress proxy.

  - interval: 1m
    input_series:
      - series: 'waybill_commit_duration_seconds_bucket{job="waybill", le="1"}'
        values: 0+100x59 6000+90x60
      - series: 'waybill_commit_duration_seconds_bucket{job="waybill", le="2.5"}'
        values: 0+100x120
      - series: 'waybill_commit_duration_seconds_bucket{job="waybill", le="+Inf"}'
        values: 0+100x120
    alert_rule_test:
      - { eval_time: 55m, alertname: WaybillSlowCommits, exp_alerts: [] }
      - eval_time: 110m
        alertname: WaybillSlowCommits
        exp_alerts:
          - exp_labels: { job: waybill, severity: warning }
            exp_annotations:
              summary: Publishers wait over a second for the database. Check its disk and its load.

  - interval: 1m
    input_series:
      - series: 'waybill_first_attempt_delay_seconds_bucket{job="waybill", le="60"}'
        values: 0+90x59 5400+10x60
      - series: 'waybill_first_attempt_delay_seconds_bucket{job="waybill", le="600"}'
        values: 0+100x120
      - series: 'waybill_first_attempt_delay_seconds_bucket{job="waybill", le="+Inf"}'
        values: 0+100x120
    alert_rule_test:
      - { eval_time: 55m, alertname: WaybillDeliveriesLate, exp_alerts: [] }
      - eval_time: 110m
        alertname: WaybillDeliveriesLate
        exp_alerts:
          - exp_labels: { job: waybill, severity: warning }
            exp_annotations:
              summary: Most deliveries wait over a minute for their first attempt. See whose backlog it is.

  - interval: 1m
    input_series:
      - series: 'waybill_backlog_size{job="waybill"}'
        values: 90000x59 110000x60
    alert_rule_test:
      - { eval_time: 55m, alertname: WaybillBacklogLarge, exp_alerts: [] }
      - eval_time: 110m
        alertname: WaybillBacklogLarge
        exp_alerts:
          - exp_labels: { job: waybill, severity: warning }
            exp_annotations:
              summary: Over 100,000 deliveries are pending. See whose backlog it is.

  - interval: 1m
    input_series:
      - series: 'waybill_backlog_oldest_age_seconds{job="waybill"}'
        values: 400000x59 520000x60
    alert_rule_test:
      - { eval_time: 55m, alertname: WaybillBacklogOld, exp_alerts: [] }
      - eval_time: 110m
        alertname: WaybillBacklogOld
        exp_alerts:
          - exp_labels: { job: waybill, severity: warning }
            exp_annotations:
              summary: A delivery has been pending for six days. See whose backlog it is.
