# With OPENAI_API_KEY set:  driftgate run && driftgate promote latest --baseline production
# Afterwards, with no key:  driftgate check --replay baseline:production
project: refunds
provider: { type: openai }
targets:
  agent:
    kind: agent
    command: [deno, run, -A, --quiet, agent.js]
    capture: openai
    tools: [{ name: find_order, effect: read }]
cases:
  - id: in-time
    input: Can order A17 be refunded?
    assertions: [{ type: tool_called, name: find_order, args: { order: A17 } }]
  - id: too-late
    input: Can order B42 be refunded?
    assertions:
      - { type: tool_called, name: find_order, args: { order: B42 } }
      - { type: contains, value: "30" }
