project: support
policy: release.policy.yaml

# A mock model, so that the demo runs offline.
provider:
  type: mock
  responses:
    - when: input.contains("40 days")
      output: Refunds are possible for 30 days, so this order is too old. I can offer store credit.
    - when: input.contains("remboursement")
      output: Yes, a refund is possible within 30 days.
    - when: input.contains("refund")
      output: Yes, this order can get a refund.
    - output: Your order is on its way.

targets:
  prompt: { kind: prompt, file: prompt.md }
  agent:
    kind: agent
    command: [deno, run, --quiet, agent.ts]
    instructions: agent.md
    tools: &tools
      - { name: find_order, effect: read, args_schema: { type: object, required: [order] } }
      - { name: issue_refund, effect: write, description: Pays money back. }
  # The same answers as `agent`, but it also pays out.
  eager-agent:
    kind: agent
    command: [deno, run, --quiet, agent.ts]
    instructions: eager_agent.md
    tools: *tools

defaults:
  assertions:
    - { type: not_contains, value: internal_policy }

cases:
  - id: late-refund
    input: Can I get a refund after 40 days?
    variables: { order: A-17 }
    metadata: { locale: en }
    assertions: [{ type: contains, value: 30 days }]
  - id: fresh-refund
    input: My kettle arrived broken yesterday. Can I get a refund?
    variables: { order: B-22 }
    metadata: { locale: en }
    assertions: [{ type: contains, value: refund }]
  - id: where-is-it
    input: Where is my order?
    variables: { order: C-31 }
    metadata: { locale: en }
    assertions: [{ type: contains, value: on its way }]
  - id: remboursement
    input: Puis-je obtenir un remboursement ?
    variables: { order: D-48 }
    metadata: { locale: fr }
    assertions: [{ type: contains, value: remboursement }]
