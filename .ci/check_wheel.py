"""Build the wheel, install it away from the checkout, and check that it serves the whole demo."""

import os
import re
import socket
import subprocess
import sys
import time
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

CHECKOUT = Path(__file__).resolve().parents[1]
START_SECONDS = 120
TYPES = {
    ".css": {"text/css"},
    ".ico": {"image/x-icon", "image/vnd.microsoft.icon"},
    ".js": {"text/javascript", "application/javascript"},
    ".mjs": {"text/javascript", "application/javascript"},
    ".png": {"image/png"},
    ".svg": {"image/svg+xml"},
}


def require(holds: object, problem: str) -> None:
    if not holds:
        sys.exit(f"The installed wheel is broken: {problem}")


def install(folder: Path) -> Path:
    """The command in a new environment that holds the wheel and its dependencies only."""
    # With no --wheel, the wheel is built from the source archive, which checks that too.
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, CHECKOUT], check=True)
    venv.create(folder / "env", with_pip=True, symlinks=True)
    pip = [str(folder / "env/bin/python"), "-m", "pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", *folder.glob("*.whl")], check=True, cwd=folder)
    return folder / "env/bin/jgcviz"


def get(url: str) -> tuple[str, bytes]:
    with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
        return response.headers.get_content_type(), response.read()


@contextmanager
def demo(command: Path, folder: Path) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = os.environ | {"JGCVIZ_CACHE": str(folder / "cache"), "PYTHONPATH": ""}
    arguments = ["demo", "--no-browser", "--port", str(port), "--project", f"{folder}/project"]
    with subprocess.Popen([command, *arguments], cwd=folder, env=environment) as server:
        try:
            wait_for(address := f"http://127.0.0.1:{port}", server)
            yield address
        finally:
            server.kill()


def wait_for(address: str, server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while True:
        require(server.poll() is None, f"the server ended with status {server.returncode}.")
        require(time.monotonic() < deadline, f"no answer within {START_SECONDS} seconds.")
        try:
            get(f"{address}/healthz")
            return
        except OSError:
            time.sleep(0.2)


def check(address: str) -> int:
    """Dash answers an unknown path with the page and 200, so the status alone proves nothing."""
    require(get(f"{address}/healthz")[1].strip() == b"ok", "/healthz does not answer ok.")
    kind, page = get(f"{address}/")
    require(kind == "text/html", f"the page is {kind}.")
    named = set(re.findall(r"""["'(]/assets/([^"'?)]+)""", page.decode()))
    assets = CHECKOUT / "assets"
    files = {file.relative_to(assets).as_posix() for file in assets.rglob("[!.]*.*")}
    for suffix in ".css", ".js":
        require(any(name.endswith(suffix) for name in named), f"the page names no {suffix} file.")
    for name in sorted(named | files):
        require(name in files, f"the page names /assets/{name}, which does not exist.")
        try:
            kind, body = get(f"{address}/assets/{name}")
        except OSError as error:
            require(False, f"/assets/{name} is not served: {error}.")
        require(body == (assets / name).read_bytes(), f"/assets/{name} is not the file.")
        require(kind in TYPES.get(PurePosixPath(name).suffix, {kind}), f"{name} is {kind}.")
    return len(files)


def main() -> None:
    with TemporaryDirectory(prefix="jgcviz-wheel-") as temporary:
        folder = Path(temporary)
        with demo(install(folder), folder) as address:
            count = check(address)
    sys.stdout.write(f"The installed wheel serves the page and its {count} assets.\n")


if __name__ == "__main__":
    main()
