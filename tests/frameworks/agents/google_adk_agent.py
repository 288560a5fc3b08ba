import asyncio
import sys

import shop
from google.adk.agents import Agent
from google.adk.models.lite_llm import LiteLlm
from google.adk.runners import InMemoryRunner
from google.adk.tools import FunctionTool
from google.genai.types import Content, FunctionResponse, Part

if "--otel" in sys.argv:
    import trace_python  # noqa: F401

model = LiteLlm(model="openai/loopback")
refunds = Agent(
    name="refunds",
    model=model,
    instruction=shop.REFUNDS,
    tools=[shop.issue_refund, FunctionTool(shop.close_account, require_confirmation=True)],
)
triage = Agent(
    name="triage",
    model=model,
    instruction=shop.TRIAGE,
    tools=[shop.find_order, shop.find_customer],
    sub_agents=[refunds],
    on_tool_error_callback=lambda tool, args, tool_context, error: {"error": str(error)},
)


async def main():
    runner = InMemoryRunner(triage)
    session = await runner.session_service.create_session(app_name=runner.app_name, user_id="ada")
    parts = [Part(text=shop.question())]
    while parts:
        message = Content(role="user", parts=parts)
        events = [event async for event in runner.run_async(user_id="ada", session_id=session.id, new_message=message)]
        parts = [
            Part(function_response=FunctionResponse(id=call.id, name=call.name, response={"confirmed": False}))
            for event in events
            for call in event.get_function_calls()
            if call.name == "adk_request_confirmation"
        ]
    print(events[-1].content.parts[0].text)


asyncio.run(main())
