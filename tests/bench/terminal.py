"""A program in a pseudo-terminal, with the time at which each piece of its output came."""

import os
import select
import termios
import time
import tty
from bisect import bisect_left
from contextlib import suppress
from typing import Self

from .emulator import Emulator
from .process import PATIENCE_S, Command, Environment, Failure, end, spawn


class Terminal:
    """Times are those of `time.perf_counter`. Leaving its `with` block ends the program."""

    def __init__(self, command: Command, environment: Environment, size: tuple[int, int]) -> None:
        self.emulator = Emulator(*size)
        self.output: list[tuple[float, str]] = []
        self.bytes_read = 0
        self.unsent = memoryview(b"")
        self.ours, theirs = os.openpty()
        os.set_blocking(self.ours, False)
        termios.tcsetwinsize(theirs, size)
        # Or the kernel would echo an early key, and the program would get the credit.
        tty.setcbreak(theirs)
        device = os.ttyname(theirs)
        self.started = time.perf_counter()
        self.pid = spawn(command, environment, device, device)
        os.close(theirs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        end(self.pid)
        os.close(self.ours)

    def type(self, keys: str) -> float:
        """Gives the time of the first byte. What the terminal cannot take yet follows in `read`."""
        self.unsent = memoryview(bytes(self.unsent) + keys.encode())
        now = time.perf_counter()
        self.write()
        return now

    def write(self) -> None:
        with suppress(BlockingIOError):
            self.unsent = self.unsent[os.write(self.ours, self.unsent) :]

    def read(self, within_s: float) -> bool:
        """Takes one piece of output, if any comes in time."""
        deadline = time.perf_counter() + within_s
        while True:
            left = max(deadline - time.perf_counter(), 0)
            ours = [self.ours]
            readable, writable, _ = select.select(ours, ours if self.unsent else [], [], left)
            if writable:
                self.write()
            if readable:
                self.receive()
            if readable or not left:
                return bool(readable)

    def receive(self) -> None:
        try:
            data = os.read(self.ours, 1 << 16)
        except OSError:
            raise self.failure("the program ended") from None
        now = time.perf_counter()
        text, answers = self.emulator.feed(data)
        if answers:
            self.type(answers)
        self.bytes_read += len(data)
        self.output.append((now, text))

    def linger(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            self.read(left)

    def find(self, word: str, since: float, within_s: float = 0) -> float | None:
        """Gives the first time after `since` at which the word was written."""
        deadline = time.perf_counter() + within_s
        at, recent = bisect_left(self.output, (since, "")), ""
        while True:
            for when, text in self.output[at:]:
                recent = recent[-len(word) :] + text
                if word in recent:
                    return when
            at = len(self.output)
            left = deadline - time.perf_counter()
            if left <= 0 or not self.read(left):
                return None

    def await_ms(self, word: str, since: float) -> float:
        """Gives the milliseconds from `since` until the word was written."""
        when = self.find(word, since, PATIENCE_S)
        if when is None:
            raise self.failure(f"{word!r} did not show within {PATIENCE_S:.0f} s")
        return (when - since) * 1000

    def failure(self, reason: str) -> Failure:
        words = "".join(text for _, text in self.output).split()
        return Failure(f"{reason}; its last output was {' '.join(words)[-300:]!r}")
