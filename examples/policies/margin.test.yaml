policy: margin.policy.yaml
tests:
  - name: a narrow interval passes
    change: { summary: { delta_low: -0.04 } }
    expect: { verdict: pass }
  - name: a wide one does not, though no fall is proven
    change: { summary: { delta_low: -0.08 } }
    expect:
      verdict: inconclusive
      findings: [{ rule: fall-ruled-out, message: a fall of 8% is not ruled out }]
