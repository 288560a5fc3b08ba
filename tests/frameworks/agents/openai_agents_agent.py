import sys

import shop
from agents import Agent, Runner, function_tool, set_tracing_disabled, trace

if "--otel" in sys.argv:
    import trace_openai_agents  # noqa: F401
else:
    set_tracing_disabled(True)

refunds = Agent(
    name="refunds",
    model="loopback",
    instructions=shop.REFUNDS,
    tools=[function_tool(shop.issue_refund), function_tool(shop.close_account, needs_approval=True)],
)
triage = Agent(
    name="triage",
    model="loopback",
    instructions=shop.TRIAGE,
    tools=[function_tool(shop.find_order), function_tool(shop.find_customer)],
    handoffs=[refunds],
)

with trace("support"):
    result = Runner.run_sync(triage, shop.question())
    while result.interruptions:
        state = result.to_state()
        for interruption in result.interruptions:
            state.reject(interruption)
        result = Runner.run_sync(triage, state)
print(result.final_output)
