version: 1
rules:
  - id: user-agreed-first
    description: The user's last message before a write starts with a plain yes.
    each: calls
    when: call.effect != "read"
    require: has(call.user_said) && call.user_said.matches("(?i)^\\W*(yes|ok|okay|go ahead|i confirm|please do)\\b")
    message: ${call.tool} is called before the user has agreed
