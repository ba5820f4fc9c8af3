"""An OpenAI-compatible server whose replies are scripted, so that each picture can be retaken."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any, NamedTuple


class Call(NamedTuple):
    tool: str
    arguments: dict[str, str]


Messages = list[dict[str, Any]]
Script = Callable[[Messages], str | Call]


def stream(messages: Messages, reply: str | Call) -> str:
    delta: dict[str, object] = {"content": reply}
    if isinstance(reply, Call):
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        delta = {"tool_calls": [{"index": 0, "id": f"call{len(messages)}", "function": function}]}
    reason = "tool_calls" if isinstance(reply, Call) else "stop"
    usage = {"prompt_tokens": len(str(messages)) // 4, "completion_tokens": len(str(reply)) // 4}
    event = {"choices": [{"delta": delta, "finish_reason": reason}], "usage": usage}
    return f"data: {json.dumps(event)}\n\ndata: [DONE]\n\n"


@contextmanager
def serving(script: Script) -> Iterator[str]:
    """Gives the server's address. A GET with a query is answered as an issue tracker would."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, format: str, *args: object) -> None:
            pass

        def answer(self, kind: str, text: str) -> None:
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(text.encode())

        def do_GET(self) -> None:
            models = {"data": [{"id": "scripted"}]}
            issues = [{"number": 412, "title": "Crash on start with an empty config"}]
            self.answer("application/json", json.dumps(issues if "?" in self.path else models))

        def do_POST(self) -> None:
            messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
            self.answer("text/event-stream", stream(messages, script(messages)))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
