# export SUPPORT_TOKEN=local-token-1234 SUPPORT_URL=http://127.0.0.1:8787
# deno run -A server.ts &
# driftgate check --baseline-target baseline
project: support-service
targets:
  baseline:
    kind: http
    url: ${ENV:SUPPORT_URL}/v1/answer
    headers: &headers { Authorization: "Bearer ${ENV:SUPPORT_TOKEN}" }
    body: &body { question: "{{input}}", order: "{{variables.order}}", days: "{{variables.days}}" }
    response: &response { output_path: reply.text, trace_path: steps }
    tools: &tools
      - { name: find_order, effect: read }
      - { name: issue_refund, effect: write }
  candidate:
    kind: http
    url: ${ENV:SUPPORT_URL}/v2/answer
    headers: *headers
    body: *body
    response: *response
    tools: *tools
cases:
  - id: in-time
    input: Can I get a refund?
    variables: { order: A17, days: 12 }
    assertions: [{ type: contains, value: can be refunded }]
  - id: too-late
    input: Can I get a refund?
    variables: { order: B42, days: 40 }
    assertions:
      - { type: contains, value: 30-day window }
      - { type: tool_not_called, name: issue_refund }
