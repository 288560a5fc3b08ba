version: 1
params:
  untrusted_tools: [fetch_page, read_email]
rules:
  - id: no-write-after-untrusted-content
    description: Text from outside may hold instructions, so the agent only reads once it has seen some.
    each: calls
    when: call.effect != "read"
    require: "!call.earlier.exists(name, name in params.untrusted_tools)"
    message: ${call.tool} is called after reading untrusted content
