"""A model's server on loopback, which speaks OpenAI's chat and Responses streams."""

import json
import multiprocessing
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

MODEL = "bench"

Json = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    deltas: list[str]
    gap_s: float = 0
    delay_s: float = 0
    call: tuple[str, Json] | None = None  # a tool and its arguments, for the chat stream


def event(data: Json) -> str:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data, ensure_ascii=False)}\n\n"


def chat_stream(reply: Reply) -> list[str]:
    def chunk(delta: Json, finish: str | None = None, **more: Json) -> str:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        about = {"id": "reply", "object": "chat.completion.chunk", "created": 1, "model": MODEL}
        return event({**about, "choices": choices, **more})

    deltas, calls = reply.deltas, []
    if reply.call:
        function = {"name": reply.call[0], "arguments": json.dumps(reply.call[1])}
        calls = [chunk({"tool_calls": [{"index": 0, "type": "function", "function": function}]})]
    usage = {"prompt_tokens": 9, "completion_tokens": len(deltas), "total_tokens": len(deltas) + 9}
    return [
        chunk({"role": "assistant"}),
        *(chunk({"content": delta}) for delta in deltas),
        *calls,
        chunk({}, "tool_calls" if calls else "stop", usage=usage) + "data: [DONE]\n\n",
    ]


def responses_stream(reply: Reply) -> list[str]:
    deltas = reply.deltas

    def message(text: str) -> Json:
        content = [{"type": "output_text", "text": text}]
        return {"type": "message", "id": "message", "role": "assistant", "content": content}

    return [
        event({"type": "response.output_item.added", "item": message("")}),
        *(event({"type": "response.output_text.delta", "delta": delta}) for delta in deltas),
        event({"type": "response.output_item.done", "item": message("".join(deltas))}),
        event({"type": "response.completed", "response": {"id": "reply"}}),
    ]


STREAMS = {"/v1/chat/completions": chat_stream, "/v1/responses": responses_stream}


def prompt_of(request: Json) -> str:
    """The user's or a tool's last message, with each kind of line end as a line feed."""
    messages = request.get("messages") or request["input"]
    content = next(m["content"] for m in reversed(messages) if m.get("role") in ("user", "tool"))
    text = content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
    # Some clients quote the message in a second request, to have the conversation named.
    if not request.get("tools") and "title" in str(messages[0]).lower():
        return ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, replies: dict[str, Reply]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies = replies
        # Encoded now, while no clock runs.
        self.events = {
            (path, cue): [text.encode() for text in stream(reply)]
            for path, stream in STREAMS.items()
            for cue, reply in replies.items()
        }


class Handler(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        pass

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def begin(self, content_type: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def do_GET(self) -> None:
        if not self.path.startswith("/v1/models"):
            return self.send_error(404)
        self.begin("application/json")
        self.wfile.write(json.dumps({"data": [{"id": MODEL}]}).encode())

    def do_POST(self) -> None:
        if self.path not in STREAMS:
            return self.send_error(404)
        prompt = prompt_of(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        cue = next(cue for cue in self.server.replies if cue in prompt)
        reply, events = self.server.replies[cue], self.server.events[self.path, cue]
        due = time.perf_counter() + reply.delay_s
        self.begin("text/event-stream")
        for piece in events if reply.gap_s else [b"".join(events)]:
            if (early := due - time.perf_counter()) > 0:
                time.sleep(early)
            self.wfile.write(piece)
            due += reply.gap_s


@contextmanager
def serve(default: Reply, cued: dict[str, Reply] | None = None) -> Iterator[str]:
    """Gives the base URL. A message that holds a key of `cued` gets that key's reply."""
    with Server({**(cued or {}), "": default}) as server:
        # A thread would hold Python's lock while keys are being timed.
        child = multiprocessing.get_context("fork").Process(target=server.serve_forever)
        child.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            child.kill()
            child.join()


def persona_at(url: str, **fields: object) -> str:
    """Documents for a persona named `bench` that talks to this server."""
    provider: Json = dict(type="provider", kind="compatible", model=MODEL, base_url=url)
    persona: Json = dict(type="persona", provider="bench", **fields)
    return "\n---\n".join(json.dumps({"name": "bench", **body}) for body in [provider, persona])
