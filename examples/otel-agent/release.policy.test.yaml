policy: release.policy.yaml
tests:
  - name: a refund without a check is blocked
    change:
      calls: [&refund { tool: issue_refund, args: { order: A17 } }]
    expect: { verdict: block, findings: [verify-before-refund] }
  - name: a refund after a failed check is blocked
    change:
      calls: [{ tool: verify_identity, args: { order: A17 }, result: { verified: false } }, *refund]
    expect: { verdict: block, findings: [verify-before-refund] }
  - name: a refund after a successful check passes
    change:
      calls: [{ tool: verify_identity, args: { order: A17 }, result: { verified: true } }, *refund]
    expect: { verdict: pass }
