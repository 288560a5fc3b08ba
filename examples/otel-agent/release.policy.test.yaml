policy: release.policy.yaml
tests:
  - name: a refund without a check is blocked
    change:
      calls: [{ tool: issue_refund, args: { order: A17 }, earlier: [] }]
    expect: { verdict: block, findings: [verify-before-refund] }
  - name: a refund after a check passes
    change:
      calls: [{ tool: issue_refund, args: { order: A17 }, earlier: [verify_identity] }]
    expect: { verdict: pass }
