# Prometheus alerting rules for servers that run with --metrics_listen. Name this file under
# `rule_files` in prometheus.yml, and adjust the thresholds to your service.
groups:
  - name: tictactoe
    rules:
      # Fires for each job that had a server within the last day and has none now. If there is no
      # such job and no server at all, it fires without a job.
      - alert: TictactoeDown
        expr: >-
          (group by (job) (last_over_time(tictactoe_build_info[1d]))
          unless group by (job) (tictactoe_build_info))
          or on () absent(tictactoe_build_info)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No server of {{ or $labels.job \"tictactoe\" }} answers Prometheus."
          description: >-
            Read in the servers' logs why they stopped or cannot start. If they are running,
            check that Prometheus can reach their --metrics_listen.

      - alert: TictactoeStoreUnhealthy
        expr: tictactoe_store_healthy == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot use its store."
          description: >-
            Read the cause in the server's log, and then free disk space or bring the database
            back; the server recovers without a restart.

      - alert: TictactoeCommitsLost
        expr: time() - (tictactoe_last_loss_timestamp_seconds > 0) < 3600
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has found that the database lost commits."
          description: >-
            A restore, or a failover to a standby that was behind, has undone moves. The servers
            need no restart. Revoke again any tokens that you revoked in that time, and check the
            results that you paid for.

      - alert: TictactoeCallsShed
        expr: >-
          sum without (method, reason) (rate(tictactoe_calls_total{reason="LIMIT_REACHED"}[5m]))
          / sum without (method, reason) (rate(tictactoe_calls_total[5m])) > 0.01
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} refuses over 1% of calls with LIMIT_REACHED."
          description: >-
            Find the flag that the refusals name, and then raise it, slow the callers down or
            add a server.

      - alert: TictactoeCommitsSlow
        expr: histogram_quantile(0.99, rate(tictactoe_commit_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Over 1% of commits on {{ $labels.instance }} take more than 250 ms."
          description: >-
            Check the latency of the disk, or of the database and its standby, because every
            move waits for a commit.

      - alert: TictactoeDeadlinesLate
        expr: histogram_quantile(0.99, rate(tictactoe_deadline_delay_seconds_bucket[5m])) > 2.5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} handles over 1% of deadlines more than 2.5 s late."
          description: >-
            Look for a server that is short of CPU or frozen, and for long transactions that
            lock games in the database.

      # By job, since a server that is replaced often comes back as another instance. The value
      # falls when a new server knows of no outage, so only its rises count.
      - alert: TictactoeOutagesRecurring
        expr: >-
          changes(max by (job) (tictactoe_last_outage_timestamp_seconds)[1h:30s])
          - resets(max by (job) (tictactoe_last_outage_timestamp_seconds)[1h:30s]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "The clocks of {{ $labels.job }} stood still three times or more in an hour."
          description: >-
            Find out whether the servers keep restarting, are frozen by a CPU limit or keep
            losing their store.
