# driftgate run
project: refunds
targets:
  agent:
    kind: agent
    command: [python3, agent.py]
    tools:
      - { name: find_order, effect: read }
      - { name: issue_refund, effect: write, args_schema: { type: object, required: [order] } }
cases:
  - id: in-time
    input: I want my money back.
    variables: { order: A17 }
    assertions: [{ type: tool_order, names: [find_order, issue_refund] }]
  - id: too-late
    input: I want my money back.
    variables: { order: B42 }
    assertions:
      - { type: contains, value: 30-day window }
      - { type: tool_not_called, name: issue_refund }
