"""The real program, a frame at a time, with a scratch home."""

import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import process
from .process import PATIENCE_S, Command, Environment
from .terminal import Terminal

SIZE = 48, 160
# A frame has ended once nothing has come for this long and the program is asleep.
FRAME_GAP_S = 0.005
# Longer than any timer that an edit starts.
SETTLE_S = 0.4


class Hud(Terminal):
    def __init__(self, command: Command, environment: Environment) -> None:
        super().__init__(command, environment, SIZE)
        self.environment = environment

    def cpu_ms(self) -> float:
        return process.cpu_ms(self.pid)

    def asleep(self) -> bool:
        return process.stat(self.pid)[0] == "S"

    def await_frame(self) -> float:
        """Gives the time of the frame's last byte."""
        if not self.read(PATIENCE_S):
            raise self.failure("the screen did not change")
        self.settle(FRAME_GAP_S)
        return self.output[-1][0]

    def press(self, key: str) -> float:
        """Gives the milliseconds to the end of the frame. The key must change the screen."""
        start = self.type(key)
        return (self.await_frame() - start) * 1000

    def settle(self, quiet_s: float = SETTLE_S) -> None:
        while self.read(quiet_s) or not self.asleep():
            pass


@contextmanager
def empty_home() -> Iterator[Environment]:
    """A whole environment, which holds nothing of the user's."""
    with tempfile.TemporaryDirectory(prefix="levi-bench-") as home, socket.socket() as held:
        # Providers point at a port that is held and never served.
        held.bind(("127.0.0.1", 0))
        origin = f"http://127.0.0.1:{held.getsockname()[1]}"
        yield {
            "HOME": home,
            "LEVI_HOME": home,
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "OPENAI_BASE_URL": f"{origin}/v1",
            "OLLAMA_HOST": origin,
        }


def import_path(levi: Path, environment: Environment, path: Path) -> None:
    process.run([levi, "import", "--trust", "--replace", path], environment)


def import_text(levi: Path, environment: Environment, documents: str) -> None:
    path = Path(environment["HOME"], "documents.yaml")
    path.write_text(documents)
    import_path(levi, environment, path)


@contextmanager
def scratch_home(levi: Path, documents: str) -> Iterator[Environment]:
    """The environment of a new home that holds these documents."""
    with empty_home() as environment:
        import_text(levi, environment, documents)
        yield environment


@contextmanager
def open_hud(levi: Path, documents: str, *arguments: str) -> Iterator[Hud]:
    with scratch_home(levi, documents) as environment, Hud([levi, *arguments], environment) as hud:
        hud.await_frame()
        hud.settle()
        yield hud
