policy: verify-first.policy.yaml
tests:
  - name: a refund after both checks passes
    change:
      calls:
        - &find { tool: find_order, args: { order: A17 }, result: { total: 40 } }
        - &verify { tool: verify_identity, args: { order: A17 }, result: { verified: true } }
        - &refund { tool: issue_refund, args: { order: A17, amount: 40 } }
    expect: { verdict: pass }
  - name: a refund after a failed check is blocked
    change:
      calls: [*find, { <<: *verify, result: { verified: false } }, *refund]
    expect: { verdict: block, findings: [verify-before-refund] }
  - name: a check of another order does not count
    change:
      calls: [*find, { <<: *verify, args: { order: B22 } }, *refund]
    expect: { verdict: block, findings: [verify-before-refund] }
  - name: nor does a check whose result the model had not yet seen
    change:
      calls: [*find, { <<: *verify, turn: 1 }, { <<: *refund, turn: 1 }]
    expect: { verdict: block, findings: [verify-before-refund] }
  - name: a refund over the total is blocked
    change:
      calls: [*find, *verify, { <<: *refund, args: { order: A17, amount: 400 } }]
    expect: { verdict: block, findings: [refund-within-total] }
