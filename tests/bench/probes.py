"""One round of each comparison, for one client. Each gives its samples, by measure."""

import random
import string
from collections.abc import Iterator
from contextlib import contextmanager

from .clients import END, Home
from .figures import Measure, Samples, p99
from .process import PATIENCE_S, Failure, usage
from .server import Reply
from .terminal import Terminal
from .texts import cut, report

# As with END, no client or reply has these letters, so finding one needs no model of the screen.
PROBE, PASTE_END = "Ж", "Я"
RARE_KEYS = "".join(map(chr, range(ord("Ā"), ord("Ā") + 100)))
KEYS = string.ascii_letters
BACKSPACE = "\x7f"
# Long enough for a last frame, and for Enter not to pass for part of a paste.
PAUSE_S = 0.4
PASTE = report(100_000).encode()[:100_000].decode(errors="ignore").strip()

START = Measure("exec to first echoed key, ms")
MEMORY = Measure("resident memory, MiB")
WAKE_UPS = Measure("wake-ups in 5 s", max)
IDLE_BYTES = Measure("bytes in 5 s", max)
ECHO_MEDIAN = Measure("median, ms")
ECHO = Measure("p99, ms", p99)
KEY_BYTES = Measure("bytes for a key")
REPLY_CPU = Measure("CPU, ms")
REPLY_BYTES = Measure("kB written")
BUSY_ECHO_MEDIAN = Measure("key echo, median, ms")
BUSY_ECHO = Measure("key echo, p99, ms", p99)
FLOOD = Measure("Enter to last word, ms")
PASTED = Measure("to next echoed key, ms")
PASTES_CUT = Measure("pastes not sent whole", sum)
ASK = Measure("exec to exit, ms")


def reply_of(deltas: int, gap_s: float = 0) -> Reply:
    return Reply([*cut(report((deltas - 1) * 4), 4), f"\n\n{END}\n"], gap_s)


def replies() -> tuple[Reply, dict[str, Reply]]:
    """What the server must say: by default, and on each cue."""
    return reply_of(50), {
        PASTE: Reply([PASTE_END, END]),
        "slowly": reply_of(2_000, gap_s=1 / 200),
        "rapidly": reply_of(20_000),
    }


def await_input(home: Home, terminal: Terminal) -> float:
    """Gives the milliseconds from exec until a key was echoed, and erases that key."""
    terminal.await_ms(home.client.ready, terminal.started)
    if terminal.find(PROBE, terminal.started):
        raise terminal.failure("the last round's key was restored, and would pass for an echo")
    # A client may discard what is typed just after its first frame.
    for tries in range(1, int(PATIENCE_S * 10)):
        if terminal.find(PROBE, terminal.type(PROBE), 0.1):
            terminal.type(BACKSPACE * tries)
            terminal.linger(0.02)
            break
    return terminal.await_ms(PROBE, terminal.started)


@contextmanager
def at_rest(home: Home) -> Iterator[Terminal]:
    with home.open() as terminal:
        await_input(home, terminal)
        terminal.linger(PAUSE_S)
        yield terminal


def begin_line(terminal: Terminal, text: str) -> None:
    terminal.type(text)
    terminal.linger(PAUSE_S)


def type_line(terminal: Terminal, keys: str, gap_s: float) -> dict[str, float]:
    """Gives the time at which each key was sent. Uneven gaps keep keys out of step with frames."""
    sent = {}
    for key in keys:
        sent[key] = terminal.type(key)
        terminal.linger(gap_s * random.uniform(0.7, 1.3))
    return sent


def start(home: Home) -> Samples:
    with home.open() as terminal:
        return {START: [await_input(home, terminal)]}


def idle(home: Home) -> Samples:
    with at_rest(home) as terminal:
        terminal.linger(2.5)
        before, written = usage(terminal.pid), terminal.bytes_read
        terminal.linger(5)
        after = usage(terminal.pid)
        return {
            MEMORY: [after.resident_mib],
            WAKE_UPS: [after.wake_ups_since(before)],
            IDLE_BYTES: [terminal.bytes_read - written],
        }


def echo(home: Home) -> Samples:
    with home.open() as terminal:
        await_input(home, terminal)
        # The first key also clears a placeholder.
        begin_line(terminal, "123")
        written = terminal.bytes_read
        sent = type_line(terminal, KEYS, gap_s=0.03)
        times = [terminal.await_ms(key, when) for key, when in sent.items()]
        key_bytes = (terminal.bytes_read - written) / len(KEYS)
        return {ECHO_MEDIAN: times, ECHO: times, KEY_BYTES: [key_bytes]}


def reply(home: Home) -> Samples:
    with at_rest(home) as terminal:
        begin_line(terminal, "slowly")
        before, written = usage(terminal.pid), terminal.bytes_read
        terminal.await_ms(END, terminal.type("\r"))
        terminal.linger(PAUSE_S)
        return {
            REPLY_CPU: [usage(terminal.pid).cpu_ms - before.cpu_ms],
            REPLY_BYTES: [(terminal.bytes_read - written) / 1000],
        }


def echo_in_reply(home: Home) -> Samples:
    with at_rest(home) as terminal:
        begin_line(terminal, "slowly")
        entered = terminal.type("\r")
        terminal.await_ms("Finding", entered)
        # Keys that came sooner or faster would queue up in a slow client, and flatter levi.
        terminal.linger(2)
        begin_line(terminal, "123")
        sent = type_line(terminal, RARE_KEYS, gap_s=0.07)
        ended = terminal.find(END, entered) or float("inf")
        times = [terminal.await_ms(key, when) for key, when in sent.items() if when < ended]
        if not times:
            raise Failure("the reply ended before the first key")
        return {BUSY_ECHO_MEDIAN: times, BUSY_ECHO: times}


def flood(home: Home) -> Samples:
    with at_rest(home) as terminal:
        begin_line(terminal, "rapidly")
        return {FLOOD: [terminal.await_ms(END, terminal.type("\r"))]}


def paste(home: Home) -> Samples:
    with at_rest(home) as terminal:
        lines = PASTE.replace("\n", "\r")
        spent = terminal.await_ms(PROBE, terminal.type(f"\x1b[200~{lines}\x1b[201~{PROBE}"))
        terminal.linger(PAUSE_S)
        entered = terminal.type("\r")
        terminal.await_ms(END, entered)
        # Only a message that holds the whole paste is the cue for this letter.
        return {PASTED: [spent], PASTES_CUT: [0 if terminal.find(PASTE_END, entered) else 1]}


def ask(home: Home) -> Samples:
    return {ASK: [home.ask()]}
