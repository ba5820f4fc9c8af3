"""The composer: long conversations, long replies, and a search of a large store."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from .group import Group, beside
from .hud import Hud, open_hud
from .server import Reply, persona_at, serve
from .store import fill, open_store
from .texts import code, cut, prose

F8, DOWN = "\x1b[19~", "\x1bOB"
MESSAGES = [100, 1_000, 10_000]
SEARCHED = [1_000, 10_000, 100_000]
REPLY_KIB = [16, 64, 256]
REPEATS = 7
# Deltas are paced, since a flood would be drawn in a few frames and hide the cost of each.
DELTA_BYTES, DELTA_GAP_S = 64, 0.001


@contextmanager
def open_chat(levi: Path, reply: str) -> Iterator[Hud]:
    """The HUD, talking to a server that always gives this reply."""
    with serve(Reply(cut(reply, DELTA_BYTES), DELTA_GAP_S)) as url:
        with open_hud(levi, persona_at(url), "--persona", "bench") as hud:
            # The first request also loads libcurl, and the conversation gives `fill` its persona.
            send(hud)
            yield hud


def send(hud: Hud) -> float:
    """Gives the CPU time from Enter to the end of the reply."""
    hud.press("x")
    start = hud.cpu_ms()
    hud.press("\r")
    hud.settle()
    spent = hud.cpu_ms() - start
    with open_store(hud.environment) as store:
        (status,) = store.execute("SELECT status FROM runs ORDER BY id DESC").fetchone()
    if status != "done":
        raise RuntimeError(f"the turn's status is {status}")
    return spent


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
            fill(hud.environment, REPEATS, length)
            cpus.append(median(resume(hud, index) for index in range(REPEATS)))
    return [["CPU", *beside(cpus)]]


def measure_send(levi: Path) -> list[list[str]]:
    firsts, laters = [], []
    for length in MESSAGES:
        with open_chat(levi, "Yes.") as hud:
            fill(hud.environment, 1, length)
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


def time_search(hud: Hud) -> tuple[float, float]:
    """Gives the CPU time until a key shows in mid-search, and that of a whole search."""
    # These letters are in no other text on the screen.
    hud.await_ms("Z", hud.type("Z"))
    start = hud.cpu_ms()
    hud.await_ms("Q", hud.type("Q"))
    echoed = hud.cpu_ms() - start
    hud.settle()
    return echoed, hud.cpu_ms() - start


def measure_search(levi: Path) -> list[list[str]]:
    keys, wholes = [], []
    for count in SEARCHED:
        with open_chat(levi, "Yes.") as hud:
            fill(hud.environment, count // 1000, 1000)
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
