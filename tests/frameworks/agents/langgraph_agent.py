import sys

import shop
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, wrap_tool_call
from langchain.tools import ToolRuntime, tool
from langchain_core.messages import ToolMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command

if "--otel" in sys.argv:
    import trace_langgraph  # noqa: F401


@tool
def transfer_to_refunds(runtime: ToolRuntime) -> Command:
    """Hands the conversation to the refunds agent."""
    result = ToolMessage("Transferred", tool_call_id=runtime.tool_call_id)
    messages = [*runtime.state["messages"], result]
    return Command(goto="refunds", update={"messages": messages}, graph=Command.PARENT)


@wrap_tool_call
def report_errors(request, handler):
    try:
        return handler(request)
    except LookupError as error:
        return ToolMessage(f"Error: {error}", tool_call_id=request.tool_call["id"], status="error")


model = ChatOpenAI(model="loopback")
triage = create_agent(
    model,
    [shop.find_order, shop.find_customer, transfer_to_refunds],
    system_prompt=shop.TRIAGE,
    middleware=[report_errors],
)
refunds = create_agent(
    model,
    [shop.issue_refund, shop.close_account],
    system_prompt=shop.REFUNDS,
    middleware=[HumanInTheLoopMiddleware({"close_account": True})],
)
graph = StateGraph(MessagesState)
graph.add_node("triage", triage, destinations=("refunds",))
graph.add_node("refunds", refunds)
graph.add_edge(START, "triage")
support = graph.compile(checkpointer=InMemorySaver())

config = {"configurable": {"thread_id": "1"}}
state = support.invoke({"messages": [{"role": "user", "content": shop.question()}]}, config)
while "__interrupt__" in state:
    state = support.invoke(Command(resume={"decisions": [{"type": "reject"}]}), config)
print(state["messages"][-1].content)
