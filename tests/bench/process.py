"""Starts programs, and reads from Linux what they cost."""

import ctypes
import os
import select
import signal
import tempfile
import time
from collections.abc import Sequence
from contextlib import chdir, suppress
from dataclasses import dataclass
from pathlib import Path

PATIENCE_S = 30.0
LIBC = ctypes.CDLL(None)

Command = Sequence[str | Path]
Environment = dict[str, str]


class Failure(Exception):
    """A program ended, failed or took too long, so there is no figure."""


@dataclass(frozen=True)
class Usage:
    cpu_ms: float
    resident_mib: float
    switches: dict[str, int]  # for each thread

    def wake_ups_since(self, earlier: "Usage") -> int:
        return sum(n - earlier.switches.get(thread, 0) for thread, n in self.switches.items())


def spawn(command: Command, environment: Environment, source: str, sink: str) -> int:
    """Starts a session in $PWD or $HOME. A fork would add the cost of copying Python."""
    with chdir(environment.get("PWD", environment["HOME"])):
        return os.posix_spawn(
            command[0],
            tuple(command),
            environment,
            setsid=True,
            setsigdef=[signal.SIGPIPE, signal.SIGXFSZ],
            file_actions=[
                (os.POSIX_SPAWN_OPEN, 0, source, os.O_RDWR, 0),
                (os.POSIX_SPAWN_OPEN, 1, sink, os.O_RDWR, 0),
                (os.POSIX_SPAWN_DUP2, 1, 2),
            ],
        )


def stat(pid: int) -> list[str]:
    """The fields of proc(5) from the third, the state, onwards."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()


def family(pid: int) -> list[int]:
    parents = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            parents[int(entry.name)] = int(stat(int(entry.name))[1])
    members = [pid]
    for member in members:
        members.extend(child for child, parent in parents.items() if parent == member)
    return members


def exits(pid: int, within_s: float) -> bool:
    # A wait with a timeout would poll, and round the time up to its next look.
    with open(os.pidfd_open(pid)) as event:
        return bool(select.select([event], [], [], within_s)[0])


def end(pid: int) -> None:
    """Hangs up first, so that the next start finds no crash to recover from."""
    members = family(pid)
    os.kill(pid, signal.SIGHUP)
    exits(pid, within_s=1)
    for member in members:
        with suppress(ProcessLookupError):
            os.kill(member, signal.SIGKILL)
    os.waitpid(pid, 0)


def run(command: Command, environment: Environment, expected: str = "") -> float:
    """Gives the milliseconds from exec to exit. The command must succeed, and print `expected`."""
    with tempfile.NamedTemporaryFile("r", errors="replace") as output:
        start = time.perf_counter()
        pid = spawn(command, environment, os.devnull, output.name)
        if not exits(pid, PATIENCE_S):
            end(pid)
            raise Failure(f"{command[0]} ran for over {PATIENCE_S:.0f} s")
        _, status = os.waitpid(pid, 0)
        spent = (time.perf_counter() - start) * 1000
        printed = output.read()
    if status or expected not in printed:
        raise Failure(f"{command[0]} failed: {printed[-500:].strip()}")
    return spent


def cpu_ms(pid: int) -> float:
    """Counts every thread, those that have ended too."""
    clock = ctypes.c_int()
    if LIBC.clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise ProcessLookupError(pid)
    return time.clock_gettime_ns(clock.value) / 1e6


def status_total(folder: Path, suffix: str) -> int:
    fields = (line.partition(":") for line in (folder / "status").read_text().splitlines())
    return sum(int(value.split()[0]) for name, _, value in fields if name.endswith(suffix))


def usage(pid: int) -> Usage:
    """Sums over the process and its descendants."""
    cpu, resident_kib, switches = 0.0, 0, {}
    for member in family(pid):
        with suppress(OSError):
            folder = Path(f"/proc/{member}")
            ended_children = sum(int(ticks) for ticks in stat(member)[13:15])
            cpu += cpu_ms(member) + ended_children * 1000 / os.sysconf("SC_CLK_TCK")
            resident_kib += status_total(folder, "VmRSS")
            for thread in folder.glob("task/*"):
                switches[thread.name] = status_total(thread, "ctxt_switches")
    return Usage(cpu, resident_kib / 1024, switches)
