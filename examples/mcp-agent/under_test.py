"""All the glue: it hands the agent driftgate's server in place of the shop's."""

import agent


async def answer(request):
    return await agent.answer(request["messages"], request["target"]["instructions"], request["mcp_url"])
