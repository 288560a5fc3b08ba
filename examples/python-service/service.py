"""Serves the prompts that `driftgate prompt export` wrote: python3 service.py prompts.json [PORT]"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any


def render(export: Path, name: str, alias: str, values: dict[str, Any]) -> dict[str, Any]:
    """Reads the file on every call, so the call after an export sees it."""
    prompt = json.loads(export.read_text(encoding="utf-8"))["prompts"][name][alias]

    def fill(variable: str) -> str:
        value = values[variable]
        text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), ensure_ascii=False)
        # In a chat prompt, a value stands inside a JSON string.
        return json.dumps(text)[1:-1] if prompt["chat"] else text

    text = "".join(part if isinstance(part, str) else fill(part["variable"]) for part in prompt["parts"])
    messages = json.loads(text) if prompt["chat"] else [{"role": "system", "content": text}]
    return {"version": prompt["version"], "messages": messages}


class Handler(BaseHTTPRequestHandler):
    """POST /NAME/ALIAS takes the values as JSON. A real service would send the messages to its model."""

    def do_POST(self) -> None:
        name, _, alias = self.path[1:].partition("/")
        values = json.loads(self.rfile.read(int(self.headers["content-length"])))
        try:
            status, answer = 200, render(Path(sys.argv[1]), name, alias, values)
        except KeyError as missing:
            status, answer = 400, {"error": f"{missing} is missing"}
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", int(sys.argv[2]) if len(sys.argv) > 2 else 8000), Handler)
    print(f"Serving on http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
