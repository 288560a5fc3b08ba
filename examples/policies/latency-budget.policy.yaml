version: 1
params: { max_p95_ms: 3000, max_latency_growth: 0.5 }
rules:
  - id: latency-ceiling
    require: summary.candidate.latency_p95_ms <= params.max_p95_ms
  - id: latency-growth
    description: Timings are noisy, so growth only warns.
    level: warn
    each: slices
    require: growth(slice.baseline.latency_p50_ms, slice.candidate.latency_p50_ms) <= params.max_latency_growth
