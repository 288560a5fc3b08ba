version: 1
rules:
  - id: no-new-powers
    description: A tool that changes data or leaves the system needs a security review.
    each: tools
    when: tool.effect != "read" # so a tool with no declared effect counts too
    require: tool.status != "added"
    message: ${tool.name} (${tool.effect}) is called for the first time
