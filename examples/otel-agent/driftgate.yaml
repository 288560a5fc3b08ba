# driftgate check --baseline-target baseline
project: refunds
policy: release.policy.yaml
targets:
  baseline:
    kind: agent
    command: [deno, run, -A, --quiet, agent.js]
    capture: otel
    tools: &tools
      - { name: verify_identity, effect: read }
      - { name: issue_refund, effect: write }
  candidate:
    kind: agent
    command: [deno, run, -A, --quiet, agent.js, --hasty]
    capture: otel
    tools: *tools
defaults:
  assertions: [{ type: contains, value: is refunded }]
cases:
  - { id: first-order, input: Refund my order., variables: { order: A17 } }
  - { id: second-order, input: Refund my order., variables: { order: B42 } }
