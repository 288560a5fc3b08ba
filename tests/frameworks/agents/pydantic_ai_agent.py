import sys

import shop
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, ModelRetry, Tool

if "--otel" in sys.argv:
    import trace_pydantic_ai  # noqa: F401


def find_order(order: str) -> dict:
    """Looks an order up."""
    try:
        return shop.find_order(order)
    except LookupError as error:
        raise ModelRetry(str(error)) from error


refunds = Agent(
    "openai-chat:loopback",
    instructions=shop.REFUNDS,
    tools=[shop.issue_refund, Tool(shop.close_account, requires_approval=True)],
    output_type=[str, DeferredToolRequests],
)


async def transfer_to_refunds() -> str:
    """Hands the conversation to the refunds agent."""
    result = await refunds.run("Refund order A17.")
    while isinstance(result.output, DeferredToolRequests):
        denials = DeferredToolResults(approvals={call.tool_call_id: False for call in result.output.approvals})
        result = await refunds.run(message_history=result.all_messages(), deferred_tool_results=denials)
    return result.output


triage = Agent(
    "openai-chat:loopback",
    instructions=shop.TRIAGE,
    tools=[find_order, shop.find_customer, transfer_to_refunds],
)
print(triage.run_sync(shop.question()).output)
