version: 1
extends: [builtin:default]
params: { max_cost_growth: 0.2 }
variables:
  steady: slices.filter(s, s.delta >= 0.0).map(s, s.id)
rules:
  - id: no-new-write-tools
    description: A tool that changes data needs a security review.
    each: tools
    when: tool.effect == "write"
    require: tool.status != "added"
    message: ${tool.name} is new, with ${tool.candidate_calls} calls
  - id: verify-before-refund
    each: calls
    when: call.tool == "issue_refund"
    require: >-
      call.args.amount <= 500 && call.before.exists(c, c.tool == "verify_identity" && c.status == "ok" &&
        c.args.order == call.args.order && c.result.verified == true)
  - id: critical-slices-hold
    require: '["locale=fr", "risk=high"].all(id, id in variables.steady)' # a missing slice fails too
  - id: cost
    level: warn
    require: summary.candidate.cost_usd <= summary.baseline.cost_usd * (1.0 + params.max_cost_growth)
exceptions:
  - { rule: no-new-write-tools, subject: issue_refund, reason: Approved in PR 42, expires: 2027-03-01 }
