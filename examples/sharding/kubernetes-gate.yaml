# Apply once the Job in kubernetes.yaml is complete. This Job succeeds only if the verdict is pass.
apiVersion: batch/v1
kind: Job
metadata:
  name: driftgate-gate
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: gate
          image: registry.example.com/your-agent:COMMIT
          env:
            - { name: SHARED, value: /shared }
          command: [sh, -ec]
          # If merge refuses the shards, the new store has no run, and diff fails.
          args:
            - |
                store=$(mktemp -d)
                driftgate merge "$SHARED"/shard-*.jsonl --store "$store" || [ $? = 2 ]
                driftgate diff baseline.jsonl latest --store "$store" -o "$SHARED/review.html"
          volumeMounts:
            - { name: shared, mountPath: /shared }
      volumes:
        - name: shared
          persistentVolumeClaim: { claimName: driftgate-shards }
