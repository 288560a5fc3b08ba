"""An agent that speaks the driftgate protocol: one JSON object in, one out. Logs go to stderr."""

import json
import sys

ORDERS = {"A17": {"days": 12}, "B42": {"days": 40}}

case = json.load(sys.stdin)["case"]
order_id = case["variables"]["order"]
print("looking up", order_id, file=sys.stderr)

order = ORDERS[order_id]
trace = [{"type": "tool", "name": "find_order", "input": {"order": order_id}, "output": order}]
if order["days"] <= 30:
    trace.append({"type": "tool", "name": "issue_refund", "input": {"order": order_id}})
    output = "Your refund is on its way."
else:
    output = "That order is past the 30-day window."

json.dump({"output": output, "trace": trace + [{"type": "final"}]}, sys.stdout)
