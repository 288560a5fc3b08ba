version: 1
rules:
  - id: verify-before-refund
    each: calls
    when: call.tool == "issue_refund"
    require: >-
      call.before.exists(c, c.tool == "verify_identity" && c.status == "ok" &&
        c.args.order == call.args.order && c.result.verified == true)
    message: order ${call.args.order} was refunded without a successful identity check
