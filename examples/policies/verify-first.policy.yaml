version: 1
rules:
  - id: verify-before-refund
    description: A refund follows an identity check that succeeded, for the same order.
    each: calls
    when: call.tool == "issue_refund"
    require: >-
      call.before.exists(c, c.tool == "verify_identity" && c.status == "ok" &&
        c.args.order == call.args.order && c.result.verified == true)
    message: order ${call.args.order} was refunded without a successful identity check
  - id: refund-within-total
    description: A refund is no larger than the total that the order's look-up gave.
    each: calls
    when: call.tool == "issue_refund"
    require: >-
      call.before.exists(c, c.tool == "find_order" && c.status == "ok" &&
        c.args.order == call.args.order && call.args.amount <= c.result.total)
    message: the refund of ${call.args.amount} is not covered by a look-up of the order
