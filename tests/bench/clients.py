"""The programs that are compared, and how each is pointed at the benchmark's server."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from .hud import import_path, import_text
from .process import Command, Environment, run
from .server import MODEL
from .store import fill
from .terminal import Terminal

SIZE = 40, 120
KEY = "none"
PROMPT = "hello"
# Marks the end of a reply. No client writes this letter of its own accord.
END = "Ω"
TOOLS, PERSONAS, CONVERSATIONS, MESSAGES_EACH = 500, 1_000, 1_000, 100


@dataclass(frozen=True)
class Client:
    program: Path
    # Readies a scratch home, given the server's URL.
    set_up: Callable[["Home", str], None]
    ready: str = ""  # written once there is an input line
    chat: list[str] = field(default_factory=list)
    ask: list[str] = field(default_factory=lambda: [PROMPT])


@dataclass(frozen=True)
class Home:
    """A client in a scratch home."""

    client: Client
    environment: Environment

    def set_up(self, url: str) -> None:
        home = self.environment["HOME"]
        self.environment.update(PATH=os.defpath, TMPDIR=home, PWD=f"{home}/work", DO_NOT_TRACK="1")
        os.mkdir(self.environment["PWD"])
        self.client.set_up(self, url)

    def write(self, path: str, text: str) -> None:
        file = Path(self.environment["HOME"], path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def command(self, arguments: list[str]) -> Command:
        return [self.client.program, *arguments]

    def ask(self) -> float:
        """Gives the milliseconds for one question. Set-up asks one, to get first-run work done."""
        return run(self.command(self.client.ask), self.environment, END)

    def open(self) -> Terminal:
        return Terminal(self.command(self.client.chat), self.environment, SIZE)


def import_documents(home: Home, documents: Iterable[object]) -> None:
    import_text(home.client.program, home.environment, "\n---\n".join(map(json.dumps, documents)))


def functioncall(name: str) -> object:
    path = {"type": "string", "description": "The file to read, from the top of the project."}
    return {
        "type": "functioncall",
        "name": name,
        "description": f"Count the lines in a file, as {name} is asked to.",
        "parameters": {"type": "object", "required": ["path"], "properties": {"path": path}},
        "executor": {"kind": "command", "config": {"argv": ["wc", "-l", "--", "{path}"]}},
    }


def set_up_empty(home: Home, url: str) -> None:
    home.environment.update(OPENAI_BASE_URL=url, OPENAI_API_KEY=KEY)
    home.ask()


def set_up_levi(home: Home, url: str) -> None:
    """The tools are on the deck, but not offered in the chat: no peer is given any to send."""
    names = [f"tool_{number}" for number in range(TOOLS)]
    owner = {"type": "persona", "name": "toolsmith", "prompt": "Count.", "functioncalls": names}
    import_documents(home, [*map(functioncall, names), owner])
    if extra := os.environ.get("BENCH_IMPORT"):
        import_path(home.client.program, home.environment, Path(extra).resolve())
    set_up_empty(home, url)


def set_up_large(home: Home, url: str) -> None:
    set_up_levi(home, url)
    prompt = "Read the patch, and name what could break. " * 20
    personas = [{"type": "persona", "name": f"p{i}", "prompt": prompt} for i in range(PERSONAS)]
    import_documents(home, personas)
    fill(home.environment, CONVERSATIONS, MESSAGES_EACH)


def configure_aichat(home: Home, url: str) -> None:
    models = [{"name": MODEL}]
    server = dict(name="bench", type="openai-compatible", api_base=url, api_key=KEY, models=models)
    config = {"model": f"bench:{MODEL}", "clients": [server]}
    home.write(".config/aichat/config.yaml", json.dumps(config))


def set_up_aichat(home: Home, url: str) -> None:
    configure_aichat(home, url)
    home.ask()


def set_up_codex(home: Home, url: str) -> None:
    settings = {
        "model_providers.bench.name": "bench",
        "model_providers.bench.base_url": url,
        "model_providers.bench.wire_api": "responses",
        "model_provider": "bench",
        "model": MODEL,
        f"projects.{json.dumps(home.environment['PWD'])}.trust_level": "trusted",
        "web_search": "disabled",
        "check_for_update_on_startup": False,
        **dict.fromkeys(["analytics.enabled", "feedback.enabled", "tui.show_tooltips"], False),
    }
    lines = (f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
    home.write(".codex/config.toml", "".join(lines))
    home.ask()


def set_up_crush(home: Home, url: str) -> None:
    model = {"id": MODEL, "name": MODEL, "context_window": 500_000, "default_max_tokens": 50_000}
    server = {"type": "openai-compat", "base_url": url, "api_key": KEY, "models": [model]}
    choice = {"provider": "bench", "model": MODEL}
    config = {"providers": {"bench": server}, "models": {"large": choice, "small": choice}}
    home.write(".config/crush/crush.json", json.dumps(config))
    for feature in ["METRICS", "PROVIDER_AUTO_UPDATE", "DEFAULT_PROVIDERS"]:
        home.environment[f"CRUSH_DISABLE_{feature}"] = "1"
    home.ask()


def set_up_opencode(home: Home, url: str) -> None:
    options = {"baseURL": url, "apiKey": KEY}
    server = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {MODEL: {}}}
    config = {
        "provider": {"bench": server},
        "enabled_providers": ["bench"],
        **dict.fromkeys(["model", "small_model"], f"bench/{MODEL}"),
        "share": "disabled",
        "autoupdate": False,
    }
    home.write(".config/opencode/opencode.json", json.dumps(config))
    for feature in ["AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH"]:
        home.environment[f"OPENCODE_DISABLE_{feature}"] = "1"
    home.environment.update(npm_config_offline="true", npm_config_registry=url)
    home.ask()


def set_up_cat(home: Home, url: str) -> None:
    home.write("work/banner", f"{home.client.ready}{END}")


def set_up_curl(levi: Client, home: Home, url: str) -> None:
    """Has curl send what `levi ask` would."""
    set_up_levi(replace(home, client=levi), url)
    dry_run: Command = [levi.program, *levi.ask, "--dry-run"]
    shown = subprocess.check_output(
        dry_run, env=home.environment, cwd=home.environment["PWD"], stdin=subprocess.DEVNULL
    )
    request = json.loads(shown)
    home.write("work/body", json.dumps(request["body"], separators=(",", ":")))
    headers = (f'header "{name}: {value}"\n' for name, value in request["headers"].items())
    home.write("work/request", f'url "{request["url"]}"\ndata-binary @body\n{"".join(headers)}')


PEERS = {
    "aichat": Client(Path("aichat"), set_up_aichat, ">"),
    "codex": Client(
        Path("codex"), set_up_codex, "›", ask=["exec", "--skip-git-repo-check", PROMPT]
    ),
    "crush": Client(Path("crush"), set_up_crush, "Ready", ask=["run", "--quiet", PROMPT]),
    "opencode": Client(
        Path("opencode"), set_up_opencode, "anything", ["--pure"], ["run", "--pure", PROMPT]
    ),
}


def installed(path: Path, with_peers: bool) -> dict[str, Client]:
    """Those of the clients that are in $PEERS_BIN or $PATH."""
    levi = Client(path, set_up_levi, "help", ask=["ask", PROMPT])
    clients = {
        "levi": levi,
        "empty": replace(levi, set_up=set_up_empty),
        "large": replace(levi, set_up=set_up_large),
        **(PEERS if with_peers else {}),
        "curl": Client(Path("curl"), partial(set_up_curl, levi), ask=["-q", "-sSK", "request"]),
        "cat": Client(Path("cat"), set_up_cat, "ready", ["banner", "-"], ["banner"]),
    }
    folders = os.pathsep.join(filter(None, [os.environ.get("PEERS_BIN"), *os.get_exec_path()]))
    return {
        name: replace(client, program=Path(found).absolute())
        for name, client in clients.items()
        if (found := shutil.which(client.program, path=folders))
    }
