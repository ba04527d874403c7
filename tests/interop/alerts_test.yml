# For `promtool test rules`. Each rule is shown a server in trouble, "bad", and one that is
# just short of it. A series has one sample a minute.
rule_files:
  - ../../packaging/alerts.yml

tests:
  - name: The store is unhealthy for over a minute, and not for a moment
    interval: 1m
    input_series:
      - &running { series: 'tictactoe_build_info{job="any"}', values: 1x80 }
      - { series: 'tictactoe_store_healthy{instance="bad"}', values: 1 0 0 1 }
      - { series: 'tictactoe_store_healthy{instance="good"}', values: 1 1 0 1 }
    promql_expr_test:
      - expr: &firing count by (alertname, instance, job) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="TictactoeStoreUnhealthy", instance="bad"}', value: 1 }
      - { expr: *firing, eval_time: 3m, exp_samples: [] }

  - name: Lost commits are reported at once, and for an hour
    interval: 1m
    input_series:
      - *running
      - { series: 'tictactoe_last_loss_timestamp_seconds{instance="bad"}', values: 0 0 120x70 }
      - { series: 'tictactoe_last_loss_timestamp_seconds{instance="good"}', values: 0x72 }
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="TictactoeCommitsLost", instance="bad"}', value: 1 }
      - { expr: *firing, eval_time: 63m, exp_samples: [] }

  - name: The first burst of shed calls counts, and players' mistakes do not
    interval: 1m
    input_series:
      - *running
      - series: tictactoe_calls_total{instance="bad", method="Move", reason="OK"}
        values: 0+1000x15
      - series: tictactoe_calls_total{instance="bad", method="WatchGame", reason="LIMIT_REACHED"}
        values: 0x4 100x10
      - series: tictactoe_calls_total{instance="good", method="Move", reason="NOT_YOUR_TURN"}
        values: 0+1000x15
      - series: tictactoe_calls_total{instance="good", method="Move", reason="LIMIT_REACHED"}
        values: 0+5x15
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - { labels: '{alertname="TictactoeCallsShed", instance="bad"}', value: 1 }
      - { expr: *firing, eval_time: 12m, exp_samples: [] }

  - name: Commits are slow for ten minutes
    interval: 1m
    input_series:
      - *running
      - { series: 'tictactoe_commit_seconds_bucket{instance="bad", le="0.25"}', values: 0+980x15 }
      - { series: 'tictactoe_commit_seconds_bucket{instance="bad", le="1"}', values: 0+1000x15 }
      - { series: 'tictactoe_commit_seconds_bucket{instance="bad", le="+Inf"}', values: 0+1000x15 }
      - { series: 'tictactoe_commit_seconds_bucket{instance="good", le="0.25"}', values: 0+995x15 }
      - { series: 'tictactoe_commit_seconds_bucket{instance="good", le="1"}', values: 0+1000x15 }
      - { series: 'tictactoe_commit_seconds_bucket{instance="good", le="+Inf"}', values: 0+1000x15 }
    promql_expr_test:
      - { expr: *firing, eval_time: 9m, exp_samples: [] }
      - expr: *firing
        eval_time: 12m
        exp_samples:
          - { labels: '{alertname="TictactoeCommitsSlow", instance="bad"}', value: 1 }

  - name: Deadlines are late for ten minutes, and not just once
    interval: 1m
    input_series:
      - *running
      - series: tictactoe_deadline_delay_seconds_bucket{instance="bad", le="2.5"}
        values: 0+90x15
      - series: tictactoe_deadline_delay_seconds_bucket{instance="bad", le="10"}
        values: 0+100x15
      - series: tictactoe_deadline_delay_seconds_bucket{instance="bad", le="+Inf"}
        values: 0+100x15
      - series: tictactoe_deadline_delay_seconds_bucket{instance="good", le="2.5"}
        values: 0 0+100x14
      - series: tictactoe_deadline_delay_seconds_bucket{instance="good", le="10"}
        values: 0+100x15
      - series: tictactoe_deadline_delay_seconds_bucket{instance="good", le="+Inf"}
        values: 0+100x15
    promql_expr_test:
      - { expr: *firing, eval_time: 9m, exp_samples: [] }
      - expr: *firing
        eval_time: 12m
        exp_samples:
          - { labels: '{alertname="TictactoeDeadlinesLate", instance="bad"}', value: 1 }

  - name: Three outages count across a change of instance, and two do not, even if seen twice or forgotten
    interval: 1m
    input_series:
      - *running
      - series: tictactoe_last_outage_timestamp_seconds{job="bad", instance="old"}
        values: 0x4 300x4 stale
      - series: tictactoe_last_outage_timestamp_seconds{job="bad", instance="new"}
        values: _x11 600x4 960x60
      - series: tictactoe_last_outage_timestamp_seconds{job="good", instance="a"}
        values: 0x4 300x4 600x70
      - series: tictactoe_last_outage_timestamp_seconds{job="good", instance="b"}
        values: 0x5 300x4 600x70
      - series: tictactoe_last_outage_timestamp_seconds{job="restarted", instance="c"}
        values: 0x4 300x4 0x4 900x70
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="TictactoeOutagesRecurring", job="bad"}', value: 1 }
      - { expr: *firing, eval_time: 70m, exp_samples: [] }

  - name: Every server of a job is down for over a minute, and not one of two, or one that restarts
    interval: 1m
    input_series:
      - { series: 'tictactoe_build_info{job="bad", instance="a"}', values: 1 stale _x5 1 }
      - { series: 'tictactoe_build_info{job="bad", instance="b"}', values: 1 1 stale }
      - { series: 'tictactoe_build_info{job="good", instance="c"}', values: 1 stale }
      - { series: 'tictactoe_build_info{job="good", instance="d"}', values: 1x9 }
      - { series: 'tictactoe_build_info{job="upgraded", version="1"}', values: 1 1 1 stale }
      - { series: 'tictactoe_build_info{job="upgraded", version="2"}', values: _x4 1x5 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="TictactoeDown", job="bad"}', value: 1 }
      - { expr: *firing, eval_time: 7m, exp_samples: [] }

  - name: The only job is down, which is one alert, and it still fires when the job is forgotten
    interval: 1m
    input_series:
      - { series: 'tictactoe_build_info{job="bad"}', values: 1 stale }
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - { labels: '{alertname="TictactoeDown", job="bad"}', value: 1 }
      - expr: *firing
        eval_time: 25h
        exp_samples:
          - { labels: '{alertname="TictactoeDown"}', value: 1 }
