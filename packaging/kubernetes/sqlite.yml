# One server, with its games in SQLite on a volume. Put your own registry in `image`, and then:
#
#   kubectl create secret generic tictactoe-keys --from-file=keys
#   kubectl apply -f sqlite.yml
apiVersion: v1
kind: Service
metadata:
  name: tictactoe
spec:
  selector: { app: tictactoe }
  # There is no other server to turn to, and with a full disk this one still reads and deletes.
  publishNotReadyAddresses: true
  ports:
    - { name: grpc, port: 50051, targetPort: grpc }
---
# The storage class must give a block device, such as a cloud disk. SQLite is not safe on NFS.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tictactoe-games
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 10Gi }
---
# Unlike a Deployment, a StatefulSet never starts a pod before the one that it replaces has ended.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tictactoe
spec:
  # A second server would find the store in use, and would not start.
  replicas: 1
  serviceName: tictactoe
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
            - --store=sqlite:/data/games.db
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9090 }
          volumeMounts:
            - { name: games, mountPath: /data }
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
        - name: games
          persistentVolumeClaim: { claimName: tictactoe-games }
        - name: keys
          secret: { secretName: tictactoe-keys }
