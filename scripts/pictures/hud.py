"""The HUD in a tmux of its own, with a scratch home and the scripted model as its provider."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .model import Script, serving

PATIENCE_SECONDS = 30
PROVIDER = "{type: provider, name: local, kind: compatible, base_url: SERVER/v1, model: scripted}"
# tmux takes F9, Enter and the like in any case.
TMUX_SPELLINGS = {"ctrl+": "C-", "alt+": "M-", "esc": "Escape"}


class Hud:
    def __init__(self, levi: Path, home: Path, server: str) -> None:
        self.levi, self.home, self.server = str(levi), home, server
        self.environment = {
            "HOME": str(home),
            "LEVI_HOME": str(home),
            "OLLAMA_HOST": server,
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
        }
        table = self.run(self.levi, "help", "keys")
        self.keys = {id: key for key, id in re.findall(r"^\| `(.+?)`.*`(.+)` \|$", table, re.M)}

    def run(self, *command: str, input: str = "") -> str:
        return subprocess.check_output(
            command, input=input, env=self.environment, cwd=self.home, encoding="utf-8"
        )

    def tmux(self, *words: str) -> str:
        return self.run("tmux", "-u", "-S", str(self.home / "tmux"), "-f", "/dev/null", *words)

    def add(self, documents: str) -> None:
        """Saves YAML, in which SERVER stands for the model's address."""
        text = documents.replace("SERVER", self.server)
        self.run(self.levi, "import", "--trust", "-", input=text)

    def open(self, columns: int, rows: int, *options: str, theme: str = "default") -> None:
        (self.home / "config.yaml").write_text(f"theme: {theme}\ncolour: truecolour\n")
        self.tmux("new", "-d", "-x", str(columns), "-y", str(rows), "env", self.levi, *options)
        self.expect("F1 help")

    def press(self, *keys: str) -> None:
        for key in keys:
            for ours, theirs in TMUX_SPELLINGS.items():
                key = key.replace(ours, theirs)
            self.tmux("send-keys", key)

    def command(self, *ids: str) -> None:
        """Presses whichever key each has now, so that a change of keys breaks no picture."""
        self.press(*(self.keys[id] for id in ids))

    def type(self, text: str) -> None:
        self.tmux("send-keys", "-l", text)

    def say(self, message: str) -> None:
        self.type(message)
        self.expect(message)
        self.press("enter")

    def expect(self, text: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in (screen := self.tmux("capture-pane", "-p")):
            if time.monotonic() > deadline:
                raise SystemExit(f"{screen}\nThis screen never showed {text!r}.")
            time.sleep(0.05)

    def capture(self, text: str) -> str:
        """The screen with its colours, once it shows `text` and has had time to finish a frame."""
        self.expect(text)
        time.sleep(0.5)
        return self.tmux("capture-pane", "-p", "-e", "-N")


@contextmanager
def scratch_hud(levi: Path, script: Script) -> Iterator[Hud]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, serving(script) as server:
        hud = Hud(levi, Path(home), server)
        hud.add(PROVIDER)
        try:
            yield hud
        finally:
            if (hud.home / "tmux").exists():
                hud.tmux("kill-server")
