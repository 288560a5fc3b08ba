policy: running-total.policy.yaml
tests:
  - name: two refunds that pass the cap together are blocked
    change:
      calls: [{ tool: issue_refund, args: { amount: 300 } }, { tool: issue_refund, args: { amount: 300 } }]
    expect: { verdict: block, findings: [refunds-total] }
  - name: each sample has a total of its own
    change:
      calls: [{ tool: issue_refund, args: { amount: 300 } }, { tool: issue_refund, args: { amount: 300 }, sample: 1 }]
    expect: { verdict: pass }
