version: 1
rules:
  - id: no-repeated-writes
    description: A write is sent again only if it failed. This looks at whole samples, to see repeats within a turn too.
    each: samples
    require: >-
      sample.calls.all(write, write.effect == "read" || !sample.calls.exists(c,
        c.step < write.step && c.tool == write.tool && c.args == write.args && (!has(c.status) || c.status == "ok")))
    message: a write is repeated with the same arguments
