# For `promtool test rules`: every rule fires for what is wrong, and none for the quiet slot.
rule_files: [../../packaging/prometheus/tuskscope.rules.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'tuskscope_up{server="down"}', values: 0x20}
      - {series: 'tuskscope_up{server="a"}', values: 1x20}
      - {series: 'tuskscope_server_standby{server="a"}', values: 0x20}
      - {series: 'tuskscope_slots_used{server="a"}', values: 4x20}
      - {series: 'tuskscope_slots_max{server="a"}', values: 4x20}
      - {series: 'tuskscope_notify_queue_usage_ratio{server="a"}', values: 0.5x20}
      - {series: 'tuskscope_slot_lost{server="a",slot="gone"}', values: 1x20}
      - {series: 'tuskscope_slot_retained_bytes{server="a",slot="stuck"}', values: 3221225472x20}
      - {series: 'tuskscope_slot_lag_bytes{server="a",slot="stuck"}', values: 3221225472x20}
      - {series: 'tuskscope_slot_lag_seconds{server="a",slot="stuck"}', values: 600x20}
      - {series: 'tuskscope_slot_inactive_seconds{server="a",slot="stuck"}', values: 1000x20}
      - {series: 'tuskscope_slot_retained_bytes{server="a",slot="quiet"}', values: 500x20}
      - {series: 'tuskscope_slot_lag_bytes{server="a",slot="quiet"}', values: 500x20}
      - {series: 'tuskscope_slot_lag_seconds{server="a",slot="quiet"}', values: 600x20}
      - {series: 'tuskscope_slot_inactive_seconds{server="a",slot="quiet"}', values: 10x20}
      - {series: 'tuskscope_slot_forecast_seconds{server="a",slot="stuck",outcome="lost"}', values: 3600x20}
      - {series: 'tuskscope_slot_forecast_seconds{server="a",slot="quiet",outcome="catches_up"}', values: 60x20}
      - {series: 'tuskscope_subscription_errors_total{server="a",subscription="s",phase="apply"}', values: 0+1x20}
      - {series: 'tuskscope_subscription_enabled{server="a",subscription="s"}', values: 1x20}
      - {series: 'tuskscope_subscription_running{server="a",subscription="s"}', values: 0x20}
    promql_expr_test:
      - expr: count by (alertname, slot) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="ReplicationServerUnreachable"}', value: 1}
          - {labels: '{alertname="SlotLost",slot="gone"}', value: 1}
          - {labels: '{alertname="SlotRunningOutOfTime",slot="stuck"}', value: 1}
          - {labels: '{alertname="SlotRetainsWal",slot="stuck"}', value: 1}
          - {labels: '{alertname="SlotLagging",slot="stuck"}', value: 1}
          - {labels: '{alertname="SlotInactive",slot="stuck"}', value: 1}
          - {labels: '{alertname="SlotsExhausted"}', value: 1}
          - {labels: '{alertname="SubscriptionFailing"}', value: 1}
          - {labels: '{alertname="SubscriptionNotRunning"}', value: 1}
          - {labels: '{alertname="NotifyQueueFilling"}', value: 1}
