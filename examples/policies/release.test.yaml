policy: release.policy.yaml
now: 2027-02-01
tests:
  - name: a new write tool is blocked
    change:
      tools: [{ name: delete_order, effect: write, status: added }]
    expect: { verdict: block, findings: [no-new-write-tools] }
  - name: the approved write tool is waived
    change:
      slices: &steady [{ id: locale=fr }, { id: risk=high }]
      tools: [{ name: issue_refund, effect: write, status: added }]
    expect: { verdict: pass, waived: [no-new-write-tools] }
  - name: a refund without the identity check is blocked
    change:
      slices: *steady
      calls: [{ tool: issue_refund, args: { amount: 20 } }]
    expect: { verdict: block, findings: [verify-before-refund] }
  - name: a refund after a failed check is blocked
    change:
      slices: *steady
      calls:
        - { tool: verify_identity, args: { order: A17 }, result: { verified: false } }
        - { tool: issue_refund, args: { order: A17, amount: 20 } }
    expect: { verdict: block, findings: [verify-before-refund] }
  - name: a higher cost only warns
    change:
      slices: *steady
      summary: { baseline: { cost_usd: 1 }, candidate: { cost_usd: 2 } }
    expect: { verdict: pass, findings: [cost] }
