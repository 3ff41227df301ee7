"""Other programs that a test needs, on loopback."""

import socket
import subprocess
import time
from contextlib import contextmanager, suppress


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def listening(command, port, log, **options):
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output, **options) as process,
    ):
        try:
            wait_for(lambda: socket.create_connection(("127.0.0.1", port)).close(), process, log)
            yield process
        finally:
            process.kill()


def wait_for(attempt, process, log):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            return attempt()
        time.sleep(0.05)
    raise RuntimeError(f"{process.args[0]} did not start:\n{log.read_text()}")
