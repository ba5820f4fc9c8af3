"""500 streams at once through a served persona, and through `aichat --serve`."""

import asyncio
import json
import multiprocessing
import os
import resource
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .clients import KEY, Home, configure_aichat
from .figures import Measure, Samples
from .hud import import_text
from .process import PATIENCE_S, Environment, Failure, cpu_ms, end, spawn, status_total
from .server import MODEL, Reply, chat_stream, persona_at

CPU, MEMORY, WALL = Measure("CPU, ms"), Measure("peak memory, MiB"), Measure("wall, s")
SPOILT = Measure("streams that lost or mixed anything", sum)

STREAMS = 500
# Each reply lasts ten seconds, at 30 tokens a second. They start over the first of those.
DELTAS, GAP_S, RAMP_S = 300, 1 / 30, 1.0
# The slow reader reads nothing until the rest are done, and its reply overflows the kernel's buffers.
SLOW, SLOW_WIDTH = 0, 20_000
PROMPT = "Read the patch, and name what could break. " * 20
TEMPLATE = chat_stream(Reply(["@"]))


def delta(stream: int, index: int) -> str:
    return f"{stream}.{index}é ".ljust(SLOW_WIDTH if stream == SLOW else 0)


async def model(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    if head.startswith(b"post"):
        length = int(head.partition(b"content-length:")[2].split()[0])
        stream = int(json.loads(await reader.readexactly(length))["messages"][-1]["content"])
        opening, piece, closing = TEMPLATE
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
        writer.write(opening.encode())
        start = time.monotonic()
        for index in range(DELTAS):
            await asyncio.sleep(start + index * GAP_S - time.monotonic())
            writer.write(piece.replace("@", delta(stream, index)).encode())
        writer.write(closing.encode())
    else:
        writer.write(b'HTTP/1.1 200 OK\r\n\r\n{"data": [{"id": "%s"}]}' % MODEL.encode())
    writer.close()
    await writer.wait_closed()


@contextmanager
def serve_model() -> Iterator[str]:
    async def forever(listener: socket.socket) -> None:
        await (await asyncio.start_server(model, sock=listener, backlog=STREAMS)).serve_forever()

    with socket.create_server(("127.0.0.1", 0), backlog=STREAMS) as listener:
        child = multiprocessing.get_context("fork").Process(
            target=lambda: asyncio.run(forever(listener))
        )
        child.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        finally:
            child.kill()
            child.join()


def text_of(response: bytes) -> str | None:
    """None unless the stream ended properly."""
    events = [line[5:].strip() for line in response.splitlines() if line.startswith(b"data:")]
    if events[-1:] != [b"[DONE]"]:
        return None
    choices = (choice for event in events[:-1] for choice in json.loads(event)["choices"])
    return "".join(choice["delta"].get("content") or "" for choice in choices)


async def load(port: int, key: str, name: str) -> list[bytes]:
    loop = asyncio.get_running_loop()

    async def ask(stream: int) -> socket.socket:
        await asyncio.sleep(RAMP_S * stream / STREAMS)
        messages = [{"role": "user", "content": str(stream)}]
        body = json.dumps({"model": name, "stream": True, "messages": messages})
        line = socket.socket()
        line.setblocking(False)
        await loop.sock_connect(line, ("127.0.0.1", port))
        # The older protocol has no chunks to undo.
        request = (
            f"POST /v1/chat/completions HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\n"
            f"Authorization: Bearer {key}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}"
        )
        await loop.sock_sendall(line, request.encode())
        return line

    async def read(line: socket.socket) -> bytes:
        reader, writer = await asyncio.open_connection(sock=line)
        response = await reader.read()
        writer.close()
        return response

    async def chat(stream: int) -> bytes:
        return await read(await ask(stream))

    slow = await ask(SLOW)
    others = await asyncio.gather(*(chat(stream) for stream in range(1, STREAMS)))
    return [await read(slow), *others]


def make_key(levi: Path, environment: Environment) -> str:
    """For the app named `bench`."""
    return subprocess.check_output(
        [levi, "key", "bench"], env=environment, stderr=subprocess.DEVNULL, text=True
    ).strip()


def prepare_levi(home: Home, url: str) -> tuple[list[str], str, str]:
    """Gives the arguments that come before the address, the key and the model's name."""
    app = {"type": "app", "name": "bench", "permissions": ["personas:bench"]}
    levi = home.client.program
    import_text(levi, home.environment, f"{persona_at(url, prompt=PROMPT)}\n---\n{json.dumps(app)}")
    return ["serve", "--listen"], make_key(levi, home.environment), "bench"


def prepare_aichat(home: Home, url: str) -> tuple[list[str], str, str]:
    configure_aichat(home, url)
    return ["--serve"], KEY, f"bench:{MODEL}"


SERVERS = {"levi": prepare_levi, "aichat": prepare_aichat}


def spare_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return int(spare.getsockname()[1])


def await_port(port: int) -> None:
    for _ in range(500):
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.02)
    raise Failure("the server did not listen")


def crowd(home: Home) -> Samples:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    port = spare_port()
    with serve_model() as url:
        arguments, key, name = SERVERS[home.client.program.name](home, url)
        command = home.command([*arguments, f"127.0.0.1:{port}"])
        server = spawn(command, home.environment, os.devnull, os.devnull)
        try:
            await_port(port)
            start, before = time.monotonic(), cpu_ms(server)
            responses = asyncio.run(asyncio.wait_for(load(port, key, name), 4 * PATIENCE_S))
            wall, spent = time.monotonic() - start, cpu_ms(server) - before
            peak = status_total(Path(f"/proc/{server}"), "VmHWM") / 1024
        except OSError as error:
            raise Failure(repr(error)) from error
        finally:
            end(server)
    spoilt = sum(
        text_of(response) != "".join(delta(stream, index) for index in range(DELTAS))
        for stream, response in enumerate(responses)
    )
    return {CPU: [spent], MEMORY: [peak], WALL: [wall], SPOILT: [spoilt]}
