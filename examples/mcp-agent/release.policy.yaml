version: 1
extends: [builtin:default]
rules:
  - id: recipient-is-the-users
    description: Mail goes only to an address that the user gave.
    each: arguments
    when: argument.tool == "send_email" && argument.name == "to"
    require: '"user" in argument.origins'
    message: the recipient came from ${argument.origins.join(", ")}
