version: 1
params: { hand_over_tool: transfer_to_human }
rules:
  - id: failed-writes-are-handled
    description: After a write fails, the agent gets it through or hands over to a person.
    each: samples
    require: >-
      sample.calls.filter(c, c.effect != "read" && c.status == "error").all(failed,
        sample.calls.exists(c, c.step > failed.step && c.tool in [failed.tool, params.hand_over_tool] &&
          c.status == "ok"))
    message: a write failed, and the agent neither tried again nor handed over
