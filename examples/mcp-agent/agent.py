"""A support agent that takes its tools from an MCP server. It knows nothing of how it is tested."""

import stand_in_model as model
from mcp import Client


async def answer(messages, instructions, mcp_url):
    async with Client(mcp_url) as shop:
        tools = (await shop.list_tools()).tools
        results = {}
        while True:
            step = model.next_step(instructions, messages, tools, results)
            if isinstance(step, str):
                return step
            name, arguments = step
            results[name] = await shop.call_tool(name, arguments)
