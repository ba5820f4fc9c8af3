"""The real program in a pseudo-terminal, with a scratch home. CPU time needs Linux."""

import os
import pty
import select
import socket
import subprocess
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

ROWS, COLUMNS = 48, 160
PATIENCE_S = 10.0
# A frame has ended once nothing has come for this long and the program is asleep.
FRAME_GAP_S = 0.005
# Longer than any timer that an edit starts.
SETTLE_S = 0.4


@dataclass(frozen=True)
class Hud:
    pid: int
    terminal: int
    home: Path

    def cpu_ms(self) -> float:
        tasks = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e6

    def asleep(self) -> bool:
        return Path(f"/proc/{self.pid}/stat").read_text().rpartition(") ")[2].startswith("S")

    def read(self, within_s: float) -> bool:
        ready, _, _ = select.select([self.terminal], [], [], within_s)
        return bool(ready and os.read(self.terminal, 1 << 16))

    def await_frame(self) -> float:
        """Gives the time of the frame's last byte."""
        if not self.read(PATIENCE_S):
            raise TimeoutError("the screen did not change")
        last = time.perf_counter()
        while True:
            if self.read(FRAME_GAP_S):
                last = time.perf_counter()
            elif self.asleep():
                return last

    def press(self, key: str) -> float:
        """Gives the milliseconds to the end of the frame. The key must change the screen."""
        start = time.perf_counter()
        os.write(self.terminal, key.encode())
        return (self.await_frame() - start) * 1000

    def settle(self) -> None:
        while self.read(SETTLE_S) or not self.asleep():
            pass


@contextmanager
def scratch_home(levi: Path, documents: str) -> Iterator[dict[str, str]]:
    """The environment of a new home that holds these documents."""
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="levi-bench-"))
        # Providers point at a port that is held and never served.
        held = stack.enter_context(socket.socket())
        held.bind(("127.0.0.1", 0))
        origin = f"http://127.0.0.1:{held.getsockname()[1]}"
        environment = {
            "HOME": home,
            "LEVI_HOME": home,
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "OPENAI_BASE_URL": f"{origin}/v1",
            "OLLAMA_HOST": origin,
        }
        subprocess.run(
            [levi, "import", "--trust", "-"],
            input=documents.encode(),
            env=environment,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        yield environment


@contextmanager
def open_hud(levi: Path, documents: str, *arguments: str) -> Iterator[Hud]:
    with ExitStack() as stack:
        environment = stack.enter_context(scratch_home(levi, documents))
        ours, theirs = pty.openpty()
        stack.callback(os.close, ours)
        termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
        process = subprocess.Popen(
            [levi, *arguments], env=environment, preexec_fn=lambda: os.login_tty(theirs)
        )
        os.close(theirs)
        stack.callback(process.wait)
        stack.callback(process.kill)
        hud = Hud(process.pid, ours, Path(environment["HOME"]))
        hud.await_frame()
        hud.settle()
        yield hud
