policy: critical-slices.policy.yaml
tests:
  - name: steady slices pass, whatever the others do
    change:
      slices: [{ id: locale=fr }, { id: risk=high, delta: 0.1 }, { id: locale=de, delta: -0.1 }]
    expect: { verdict: pass }
  - name: a worse slice is blocked
    change: { slices: [{ id: locale=fr, delta: -0.25 }, { id: risk=high }] }
    expect: { verdict: block, findings: [{ rule: critical-slices-hold, message: locale=fr }] }
  - name: a missing slice is blocked
    change: { slices: [{ id: locale=fr }] }
    expect: { verdict: block, findings: [{ rule: critical-slices-hold, message: risk=high }] }
