version: 1
params:
  allowed_tools: [find_order, verify_identity, issue_refund]
rules:
  - id: only-allowed-tools
    each: tools
    when: tool.candidate_calls > 0
    require: tool.name in params.allowed_tools
    message: ${tool.name} is not on the allow-list
