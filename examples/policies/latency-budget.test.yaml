policy: latency-budget.policy.yaml
tests:
  - name: a slow tail is blocked
    change: { summary: { candidate: { latency_p95_ms: 4200 } } }
    expect: { verdict: block, findings: [latency-ceiling] }
  - name: a slice that takes twice as long warns
    change:
      summary: { candidate: { latency_p95_ms: 900 } }
      slices: [{ id: plan=pro, baseline: { latency_p50_ms: 300 }, candidate: { latency_p50_ms: 600 } }]
    expect: { verdict: pass, findings: [latency-growth] }
