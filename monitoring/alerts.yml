# Prometheus alert rules for Waybill. They take its scrape job to be named "waybill".
groups:
  - name: waybill
    rules:
      - alert: WaybillDown
        expr: up{job="waybill"} == 0 or absent(up{job="waybill"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A node cannot be scraped. Check its process, its database and the metrics key.

      - alert: WaybillDatabaseDown
        expr: waybill_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The database is away or its disk is full. Run waybill doctor.

      - alert: WaybillServerErrors
        expr: >
          sum by (job) (rate(waybill_http_requests_total{code=~"5.."}[5m]))
          / sum by (job) (rate(waybill_http_requests_total[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 5% of requests get a 5xx. The log has the cause.

      - alert: WaybillNotDelivering
        expr: >
          max by (job) (delta(waybill_backlog_size[15m])) > 0
          and sum by (job) (increase(waybill_attempts_total[15m])) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The backlog grows and nothing is attempted. Check that a node which delivers is running.

      - alert: WaybillAttemptsFailing
        expr: >
          sum by (job) (increase(waybill_attempts_total{outcome!="succeeded"}[10m])) > 100
          and sum by (job) (rate(waybill_attempts_total{outcome!="succeeded"}[10m]))
          / sum by (job) (rate(waybill_attempts_total[10m])) > 0.5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Most attempts fail. If many endpoints do, check DNS, the network and the egress proxy.

      - alert: WaybillSlowCommits
        expr: >
          histogram_quantile(0.99, sum by (job, le) (rate(waybill_commit_duration_seconds_bucket[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Publishers wait over a second for the database. Check its disk and its load.

      - alert: WaybillDeliveriesLate
        expr: >
          histogram_quantile(0.5, sum by (job, le) (rate(waybill_first_attempt_delay_seconds_bucket[10m]))) > 60
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Most deliveries wait over a minute for their first attempt. See whose backlog it is.

      - alert: WaybillBacklogLarge
        expr: max by (job) (waybill_backlog_size) > 100000
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Over 100,000 deliveries are pending. See whose backlog it is.

      # Retries for one receiver that is down are normal for days.
      - alert: WaybillBacklogOld
        expr: max by (job) (waybill_backlog_oldest_age_seconds) > 6 * 86400
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: A delivery has been pending for six days. See whose backlog it is.
