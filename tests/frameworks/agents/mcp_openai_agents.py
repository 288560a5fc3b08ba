"""An agent of the OpenAI Agents SDK that takes its tools from an MCP server."""

from agents import Agent, Runner, set_default_openai_api, set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp

set_default_openai_api("chat_completions")
set_tracing_disabled(True)


async def answer(request):
    async with MCPServerStreamableHttp({"url": request["mcp_url"]}, client_session_timeout_seconds=300) as shop:
        agent = Agent(name="support", instructions="Help.", model="loopback", mcp_servers=[shop])
        return (await Runner.run(agent, request["messages"])).final_output
