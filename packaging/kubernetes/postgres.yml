# Three servers on a PostgreSQL that you provide. Put your own registry in `image`, write the line
# TICTACTOE_STORE=postgresql://… into the file `store.env`, and then:
#
#   kubectl create secret generic tictactoe-keys --from-file=keys
#   kubectl create secret generic tictactoe-store --from-env-file=store.env
#   kubectl apply -f postgres.yml
apiVersion: v1
kind: Service
metadata:
  name: tictactoe
spec:
  selector: { app: tictactoe }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tictactoe
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: tictactoe }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tictactoe
spec:
  replicas: 3
  # A store serves one release, so all the old servers stop before a new one starts. In a rolling
  # update, the first new server would shut the old ones out while they still got calls.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app: tictactoe }
  template:
    metadata:
      labels: { app: tictactoe }
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        # Without this, volumes belong to root and the server cannot use them.
        fsGroup: 65534
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: server
          image: registry.example/tictactoe:2.0.0
          args:
            - --api_keys_file=/secrets/keys
            - --metrics_listen=0.0.0.0:9090
            # Long enough for the Service to stop sending new connections.
            - --drain_delay=2s
            # A Service balances connections, not calls.
            - --max_connection_age=5m
          env:
            - name: TICTACTOE_STORE
              valueFrom:
                secretKeyRef: { name: tictactoe-store, key: TICTACTOE_STORE }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9090 }
          volumeMounts:
            # The whole folder: with a subPath, the server would never see new keys.
            - { name: keys, mountPath: /secrets, readOnly: true }
          resources:
            requests: { cpu: 500m, memory: 256Mi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            readOnlyRootFilesystem: true
          # Half an hour, for a migration.
          startupProbe:
            httpGet: { port: metrics, path: /metrics }
            periodSeconds: 2
            failureThreshold: 900
          readinessProbe:
            httpGet: { port: metrics, path: /health }
            periodSeconds: 2
          # Not /health, because a restart does not bring a store back.
          livenessProbe:
            httpGet: { port: metrics, path: /metrics }
            timeoutSeconds: 5
      volumes:
        - name: keys
          secret: { secretName: tictactoe-keys }
