"""The composer: long conversations, long replies, and a search of a large store."""

import json
import os
import random
import select
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from statistics import median

from .group import Group, beside
from .hud import PATIENCE_S, Hud, open_hud

F8, DOWN = "\x1b[19~", "\x1bOB"
MESSAGES = [100, 1_000, 10_000]
SEARCHED = [1_000, 10_000, 100_000]
REPLY_KIB = [16, 64, 256]
REPEATS = 7
# Deltas are paced, since a flood would be drawn in a few frames and hide the cost of each.
DELTA_BYTES, DELTA_GAP_S = 64, 0.001
WORDS = "the build fails when a **test** reads `config` before its folder exists 注释".split()


def sentence(dice: random.Random) -> str:
    return " ".join(dice.choices(WORDS, k=30)) + "."


def prose(kib: int) -> str:
    dice = random.Random(kib)
    return "\n\n".join(sentence(dice) for _ in range(kib * 8))[: kib * 1024]


def code(kib: int) -> str:
    lines = (f'\tif (count > {i}) puts("many"); /* so far */\n' for i in range(kib * 32))
    return f"```c\n{''.join(lines)[: kib * 1024]}\n```"


@contextmanager
def open_chat(levi: Path, reply: str) -> Iterator[Hud]:
    """The HUD, talking to a server that always gives this reply."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, format: str, *args: object) -> None:
            pass

        def send_choice(self, choice: dict[str, object]) -> None:
            self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for at in range(0, len(reply), DELTA_BYTES):
                self.send_choice({"delta": {"content": reply[at : at + DELTA_BYTES]}})
                time.sleep(DELTA_GAP_S)
            self.send_choice({"delta": {}, "finish_reason": "stop"})
            self.wfile.write(b"data: [DONE]\n\n")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        documents = (
            "{type: provider, name: bench, kind: compatible, model: bench,"
            f" base_url: 'http://127.0.0.1:{server.server_port}/v1'}}\n"
            "---\n{type: persona, name: bench, provider: bench}\n"
        )
        with open_hud(levi, documents, "--persona", "bench") as hud:
            # The first request also loads libcurl, and the conversation gives `fill` its persona.
            send(hud)
            yield hud
        server.shutdown()


def open_store(hud: Hud) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(hud.home / "levi.db"))


def send(hud: Hud) -> float:
    """Gives the CPU time from Enter to the end of the reply."""
    hud.press("x")
    start = hud.cpu_ms()
    hud.press("\r")
    hud.settle()
    spent = hud.cpu_ms() - start
    with open_store(hud) as store:
        (status,) = store.execute("SELECT status FROM runs ORDER BY id DESC").fetchone()
    if status != "done":
        raise RuntimeError(f"the turn's status is {status}")
    return spent


def fill(hud: Hud, conversations: int, length: int) -> None:
    """Adds conversations at the top of the list."""
    dice = random.Random(length)
    with open_store(hud) as store, store:
        for _ in range(conversations):
            conversation = store.execute(
                "INSERT INTO conversations(persona, kind, title, time)"
                " SELECT persona, kind, 'Long', time + 1 FROM conversations WHERE id = 1"
            ).lastrowid
            head: int | None = 0
            for position in range(length):
                text = sentence(dice)
                role = "assistant" if position % 2 else "user"
                body = json.dumps({"role": role, "parts": [{"kind": "text", "text": text}]})
                head = store.execute(
                    "INSERT INTO messages VALUES(NULL, ?, ?, ?, 0, ?)",
                    (conversation, head, position, body),
                ).lastrowid
                store.execute("INSERT INTO words VALUES(?, ?)", (head, text))
            store.execute("UPDATE conversations SET head = ? WHERE id = ?", (head, conversation))


def resume(hud: Hud, index: int) -> float:
    for key in [F8, *[DOWN] * index]:
        hud.press(key)
    start = hud.cpu_ms()
    hud.press("\r")
    return hud.cpu_ms() - start


def measure_open(levi: Path) -> list[list[str]]:
    cpus = []
    for length in MESSAGES:
        with open_chat(levi, "Yes.") as hud:
            fill(hud, REPEATS, length)
            cpus.append(median(resume(hud, index) for index in range(REPEATS)))
    return [["CPU", *beside(cpus)]]


def measure_send(levi: Path) -> list[list[str]]:
    firsts, laters = [], []
    for length in MESSAGES:
        with open_chat(levi, "Yes.") as hud:
            fill(hud, 1, length)
            resume(hud, 0)
            firsts.append(send(hud))
            laters.append(median(send(hud) for _ in range(REPEATS)))
    return [["CPU, first", *beside(firsts)], ["CPU, later", *beside(laters)]]


def measure_stream(replies: list[str], levi: Path) -> list[list[str]]:
    cpus = []
    for kib, reply in zip(REPLY_KIB, replies):
        with open_chat(levi, reply) as hud:
            cpus.append(send(hud) / kib)
    return [["CPU for each KiB", *beside(cpus)]]


def await_echo(hud: Hud, letter: bytes) -> None:
    """The letter must be in no other text on the screen, and in no escape sequence."""
    while select.select([hud.terminal], [], [], PATIENCE_S)[0]:
        if letter in os.read(hud.terminal, 1 << 16):
            return
    raise TimeoutError("the key did not show")


def time_search(hud: Hud) -> tuple[float, float]:
    """Gives the CPU time until a key shows in mid-search, and that of a whole search."""
    os.write(hud.terminal, b"Z")
    await_echo(hud, b"Z")
    start = hud.cpu_ms()
    os.write(hud.terminal, b"Q")
    await_echo(hud, b"Q")
    echoed = hud.cpu_ms() - start
    hud.settle()
    return echoed, hud.cpu_ms() - start


def measure_search(levi: Path) -> list[list[str]]:
    keys, wholes = [], []
    for count in SEARCHED:
        with open_chat(levi, "Yes.") as hud:
            fill(hud, count // 1000, 1000)
            for key in [F8, "/"]:
                hud.press(key)
            echoed, whole = zip(*(time_search(hud) for _ in range(REPEATS)))
            keys.append(median(echoed))
            wholes.append(median(whole))
    return [["CPU until a key shows", *beside(keys)], ["CPU in all", *beside(wholes)]]


GROUP = Group(
    "Milliseconds in the composer. Conversations have 100, 1,000 and 10,000 messages; replies have"
    " 16, 64 and 256 KiB; searches read 1,000, 10,000 and 100,000 messages.",
    ["Small", "Medium", "Large"],
    {
        "chat/open": measure_open,
        "chat/send": measure_send,
        "chat/stream-prose": partial(measure_stream, [prose(kib) for kib in REPLY_KIB]),
        "chat/stream-code": partial(measure_stream, [code(kib) for kib in REPLY_KIB]),
        "chat/search": measure_search,
    },
)
