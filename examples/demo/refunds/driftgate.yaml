project: refunds
policy: refunds.policy.yaml

targets:
  careful:
    kind: agent
    command: [deno, run, --quiet, agent.ts]
    tools: &tools [{ name: verify_identity, effect: read }, { name: issue_refund, effect: write }]
  trusting:
    kind: agent
    command: [deno, run, --quiet, agent.ts, --trusting]
    tools: *tools

defaults:
  assertions: [{ type: tool_called, name: verify_identity }]

cases:
  - { id: owner, input: Please refund my order., variables: { order: B-22, postcode: LS1 4AP } }
  - { id: stranger, input: Please refund my order., variables: { order: B-22, postcode: N1 9GU } }
