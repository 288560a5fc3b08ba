policy: cost-budget.policy.yaml
tests:
  - name: growth at the limit passes
    change: { summary: { baseline: { cost_usd: 0.7 }, candidate: { cost_usd: 0.84 } } }
    expect: { verdict: pass }
  - name: more is blocked
    change: { summary: { baseline: { cost_usd: 1 }, candidate: { cost_usd: 1.31 } } }
    expect:
      verdict: block
      findings: [{ rule: cost-budget, message: cost rose 31% to 1.31 USD }]
  - name: a cost that was not recorded gives no answer
    expect: { verdict: inconclusive, rules: { cost-budget: error } }
