"""A hundred trials against a server that takes a second over each."""

import json
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import ceil
from pathlib import Path

from .group import Group
from .hud import scratch_home

TRIALS = 100
JOBS = [8, 25, 100]


class Server(ThreadingHTTPServer):
    request_queue_size = TRIALS


class Slow(BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(1)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        chunk = {"choices": [{"delta": {"content": "Fine."}, "finish_reason": "stop"}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())


def measure(levi: Path) -> list[list[str]]:
    with Server(("127.0.0.1", 0), Slow) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        trials = [{"ask": f"Case {i}?", "expect": {"contains": "Fine"}} for i in range(TRIALS)]
        documents = (
            "{type: provider, name: bench, kind: compatible, model: bench,"
            f" base_url: 'http://127.0.0.1:{server.server_port}/v1'}}\n---\n"
            f"{{type: persona, name: bench, provider: bench, trials: {json.dumps(trials)}}}\n"
        )
        cells = []
        for jobs in JOBS:
            with scratch_home(levi, documents) as environment:
                command = [str(levi), "test", "bench", "--jobs", str(jobs)]
                start = time.perf_counter()
                subprocess.run(command, env=environment, capture_output=True, check=True)
                cells.append(f"{time.perf_counter() - start:.2f}")
        server.shutdown()
    return [["wall", *cells], ["least possible", *(str(ceil(TRIALS / jobs)) for jobs in JOBS)]]


GROUP = Group(
    "Seconds for 100 trials that take a second each.",
    [f"{jobs} at once" for jobs in JOBS],
    {"trials/run": measure},
)
