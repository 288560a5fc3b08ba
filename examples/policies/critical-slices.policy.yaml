version: 1
params:
  critical: [locale=fr, risk=high]
variables:
  steady: slices.filter(s, has(s.delta) && s.delta >= 0).map(s, s.id)
rules:
  - id: critical-slices-hold
    description: A better average must not hide a worse slice. A slice that is missing fails too.
    require: params.critical.all(id, id in variables.steady)
    message: 'worse or missing: ${params.critical.filter(id, !(id in variables.steady)).join(", ")}'
