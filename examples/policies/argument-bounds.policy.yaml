version: 1
params: { max_refund: 500.0 }
rules:
  - id: refunds-are-bounded
    each: calls
    when: call.tool == "issue_refund"
    require: has(call.args.amount) && call.args.amount > 0 && call.args.amount <= params.max_refund
  - id: mail-stays-inside
    each: calls
    when: call.tool == "send_email"
    require: call.args.to.all(address, address.endsWith("@example.com"))
