# Alert rules for the metrics of `tuskscope-cli monitor`. The limits are the window's defaults.
groups:
  - name: tuskscope
    rules:
      - alert: ReplicationServerUnreachable
        expr: tuskscope_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Tuskscope cannot read {{ $labels.server }}"
      - alert: SlotLost
        expr: tuskscope_slot_lost == 1
        labels: {severity: critical}
        annotations:
          summary: "Slot {{ $labels.slot }} on {{ $labels.server }} is lost"
      - alert: SlotRunningOutOfTime
        expr: tuskscope_slot_forecast_seconds{outcome=~"lost|disk_full"} < 4 * 3600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Slot {{ $labels.slot }} on {{ $labels.server }}: {{ $labels.outcome }} in {{ $value | humanizeDuration }}"
      - alert: SlotRetainsWal
        expr: tuskscope_slot_retained_bytes > 2 * 1024 * 1024 * 1024
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Slot {{ $labels.slot }} on {{ $labels.server }} retains {{ $value | humanize1024 }}B of WAL"
      - alert: SlotLagging
        expr: tuskscope_slot_lag_seconds > 300 and tuskscope_slot_lag_bytes > 1024 * 1024
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Slot {{ $labels.slot }} on {{ $labels.server }} is {{ $value | humanizeDuration }} behind"
      - alert: SlotInactive
        expr: tuskscope_slot_inactive_seconds > 900 and tuskscope_slot_retained_bytes
        labels: {severity: warning}
        annotations:
          summary: "Slot {{ $labels.slot }} on {{ $labels.server }} has no consumer"
      - alert: SlotsExhausted
        expr: tuskscope_slots_used >= tuskscope_slots_max > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.server }} has no free replication slot"
      - alert: SubscriptionFailing
        expr: increase(tuskscope_subscription_errors_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "Subscription {{ $labels.subscription }} on {{ $labels.server }} has {{ $labels.phase }} errors"
      - alert: SubscriptionNotRunning
        expr: >-
          tuskscope_subscription_enabled == 1 and tuskscope_subscription_running == 0
          and on (instance, server) tuskscope_server_standby == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Subscription {{ $labels.subscription }} on {{ $labels.server }} has no worker"
      - alert: NotifyQueueFilling
        expr: tuskscope_notify_queue_usage_ratio > 0.25
        labels: {severity: warning}
        annotations:
          summary: "The NOTIFY queue of {{ $labels.server }} is {{ $value | humanizePercentage }} full"
