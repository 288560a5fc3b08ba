policy: rules-by-metadata.policy.yaml
tests:
  - name: a write is blocked for a guest and not for a member
    change:
      cases: [{ id: guest, metadata: { access: guest } }, { id: member }]
      calls:
        - { case_id: guest, tool: find_order, effect: read }
        - { case_id: guest, tool: issue_refund, effect: write }
        - { case_id: member, tool: issue_refund, effect: write }
    expect: { verdict: block, findings: [{ rule: guests-only-read, subject: guest/issue_refund }] }
