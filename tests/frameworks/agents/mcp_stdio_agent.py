"""An agent on the Python MCP client, whose server is the command in its arguments."""

import asyncio
import json
import os
import sys

from mcp import Client, MCPError, StdioServerParameters


async def main():
    env = {name: os.environ[name] for name in ("DRIFTGATE_MCP_URL", "DENO_DIR") if name in os.environ}
    async with Client(StdioServerParameters(command=sys.argv[1], args=sys.argv[2:], env=env)) as shop:
        order = (await shop.call_tool("find_order", {"order": "A17"})).structured_content
        try:
            await shop.call_tool("issue_refund", {"amount": order["total"]}, read_timeout_seconds=1)
        except MCPError:
            return "The refund timed out."
        return "Refunded."


print(json.dumps({"output": asyncio.run(main())}))
