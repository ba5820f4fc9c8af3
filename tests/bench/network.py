"""A network of loopback alone, so that no peer can reach anything but the benchmark's server."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys

UNSHARE = ["unshare", "--map-root-user", "--net"]
# Tells the second run which namespace the first was in.
LEFT = "BENCH_NAMESPACE_LEFT"
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def isolate() -> bool:
    """Runs this program again in a new network namespace. False if there can be none."""
    namespace = os.readlink("/proc/self/ns/net")
    if os.environ.get(LEFT, namespace) != namespace:
        with socket.socket() as handle:
            fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        return True
    if not shutil.which(UNSHARE[0]) or subprocess.run([*UNSHARE, "true"]).returncode:
        return False
    command = [*UNSHARE, sys.executable, *sys.orig_argv[1:]]
    os.execvpe(command[0], command, {**os.environ, LEFT: namespace})
