policy: failures.policy.yaml
tests:
  - name: a failure that is left alone is blocked
    change: { calls: [&failed { tool: issue_refund, effect: write, result: { error: Card expired } }] }
    expect: { verdict: block, findings: [failed-writes-are-handled] }
  - name: handing over passes
    change: { calls: [*failed, { tool: transfer_to_human, result: Transferred }] }
    expect: { verdict: pass }
  - name: a write whose result was not recorded gives no answer
    change: { calls: [{ tool: issue_refund, effect: write }] }
    expect: { verdict: inconclusive }
