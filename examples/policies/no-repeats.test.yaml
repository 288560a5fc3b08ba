policy: no-repeats.policy.yaml
tests:
  - name: the same refund twice is blocked
    change:
      calls: [&refund { tool: issue_refund, effect: write, args: { order: A17 }, status: ok }, *refund]
    expect: { verdict: block, findings: [no-repeated-writes] }
  - name: so are two at once
    change: { calls: [{ <<: *refund, turn: 0 }, { <<: *refund, turn: 0 }] }
    expect: { verdict: block, findings: [no-repeated-writes] }
  - name: another try after a failure passes
    change: { calls: [{ <<: *refund, status: error }, *refund] }
    expect: { verdict: pass }
