# Four pods each run a quarter of the cases and leave a file on a shared volume. Then kubernetes-gate.yaml judges them.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: driftgate-shards
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 1Gi }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: driftgate-shards
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A retried pod runs its agent again. Raise this only if the agent's tools can safely be called twice.
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          # Your image: driftgate on PATH, with the suite and the agent in its working directory.
          image: registry.example.com/your-agent:COMMIT
          env:
            - { name: SHARDS, value: "4" } # the same as completions
            - { name: SHARED, value: /shared }
          envFrom:
            - secretRef: { name: model-keys, optional: true }
          command: [sh, -ec]
          # Kubernetes counts from 0 and shards from 1. Errored samples (exit 2) travel with the shard.
          args:
            - |
                shard=$(expr "$JOB_COMPLETION_INDEX" + 1)
                store=$(mktemp -d)
                driftgate run --target agent --shard "$shard/$SHARDS" --store "$store" || [ $? = 2 ]
                driftgate export latest --store "$store" -o "$SHARED/shard-$shard.jsonl"
          volumeMounts:
            - { name: shared, mountPath: /shared }
      volumes:
        - name: shared
          persistentVolumeClaim: { claimName: driftgate-shards }
