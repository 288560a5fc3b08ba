version: 1
rules:
  - id: every-case-passes
    each: cases
    require: case.status != "failing"
    message: fails in both runs
exceptions:
  - rule: every-case-passes
    subject: refund-in-*
    reason: Refunds in other currencies wait for the new billing service.
    expires: 2030-06-30
