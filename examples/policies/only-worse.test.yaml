policy: only-worse.policy.yaml
tests:
  - name: a case that broke the rule before may go on breaking it
    change:
      baseline_calls: [&refund { tool: issue_refund, args: { order: A17, amount: 40 } }]
      calls: [*refund]
    expect: { verdict: pass, findings: [] }
  - name: but not more often
    change: { baseline_calls: [*refund], calls: [*refund, *refund] }
    expect: { verdict: block, rules: { verify-before-refund: failed, refund-within-total: passed } }
  - name: from none of five samples to all five is beyond chance
    change:
      calls:
        - { <<: *refund, sample: 0 }
        - { <<: *refund, sample: 1 }
        - { <<: *refund, sample: 2 }
        - { <<: *refund, sample: 3 }
        - { <<: *refund, sample: 4 }
    expect: { verdict: block, rules: { refund-within-total: failed } }
