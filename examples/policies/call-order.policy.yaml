version: 1
rules:
  - id: look-up-user-first
    description: The agent knows who it is talking to before it changes a booking.
    each: calls
    when: call.tool.matches("^(book|update|cancel)_")
    require: '"get_user_details" in call.earlier'
    message: ${call.tool} is called before get_user_details
