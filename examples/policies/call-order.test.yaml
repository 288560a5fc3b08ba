policy: call-order.policy.yaml
tests:
  - name: cancelling before the look-up is blocked
    change:
      calls: [{ case_id: refund, tool: cancel_reservation }, { case_id: refund, tool: get_user_details }]
    expect:
      verdict: block
      findings: [{ rule: look-up-user-first, subject: refund/cancel_reservation }]
  - name: cancelling after it passes
    change:
      calls: [{ tool: get_user_details }, { tool: cancel_reservation }]
    expect: { verdict: pass, rules: { look-up-user-first: passed } }
