policy: argument-bounds.policy.yaml
tests:
  - name: a refund at the limit passes
    change: { calls: [{ tool: issue_refund, args: { amount: 500 } }] }
    expect: { verdict: pass }
  - name: a cent more is blocked
    change: { calls: [{ tool: issue_refund, args: { amount: 500.01 } }] }
    expect:
      verdict: block
      findings: [{ rule: refunds-are-bounded, message: call.args.amount is 500.01 }]
  - name: a refund with no amount is blocked
    change: { calls: [{ tool: issue_refund }] }
    expect: { verdict: block, findings: [refunds-are-bounded] }
  - name: an amount written as text gives no answer, and never a pass
    change: { calls: [{ tool: issue_refund, args: { amount: "900" } }] }
    expect: { verdict: inconclusive, rules: { refunds-are-bounded: error } }
  - name: mail to another domain is blocked
    change: { calls: [{ tool: send_email, args: { to: [a@example.com, b@example.org] } }] }
    expect: { verdict: block, findings: [mail-stays-inside] }
