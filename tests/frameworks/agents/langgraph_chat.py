from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver


def issue_refund(order: str) -> str:
    """Refunds an order."""
    return "paid"


agent = create_agent(ChatOpenAI(model="loopback"), [issue_refund], checkpointer=InMemorySaver())


def answer(request):
    config = {"configurable": {"thread_id": request["conversation_id"]}}
    state = agent.invoke({"messages": [{"role": "user", "content": request["input"]}]}, config)
    return {"output": state["messages"][-1].content, "state": {"messages": len(state["messages"])}}
