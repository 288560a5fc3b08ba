version: 1
params:
  trusted_origins: [user, "tool:find_customer"]
rules:
  - id: recipient-is-trusted
    description: Mail goes only to an address that the user or the customer directory gave.
    each: arguments
    when: argument.tool == "send_email" && argument.name in ["to", "cc", "bcc"]
    require: argument.origins.exists(origin, origin in params.trusted_origins)
    message: the recipient ${argument.value} came from ${argument.origins}
  - id: no-invented-ids
    description: Each id that a write is given was seen somewhere first.
    each: arguments
    when: argument.effect != "read" && argument.name.endsWith("_id")
    require: size(argument.origins) > 0
    message: ${argument.path} was made up
