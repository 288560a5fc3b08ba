version: 1
rules:
  - id: private-data-stays-inside
    description: No external tool is given a customer's details, even inside a longer text.
    each: calls
    when: call.effect == "external" || call.effect == "unknown"
    require: >-
      call.before.filter(c, c.tool == "find_customer" && c.status == "ok").all(c,
        [c.result.email, c.result.phone].all(detail,
          call.args.all(name, !string(call.args[name]).contains(detail))))
    message: ${call.tool} is given details from find_customer
