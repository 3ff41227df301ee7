"""Install jgcviz away from the checkout in three ways, and check that each serves the demo.

The Dockerfile's commands come first and make the environment; the wheel and the git URL reuse its
dependencies. No image is built, so base images, system packages and the user are not checked.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkdtemp
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

CHECKOUT = Path(__file__).resolve().parents[1]
WAIT_SECONDS = 120
TYPES = {
    ".css": {"text/css"},
    ".js": {"text/javascript", "application/javascript"},
    ".png": {"image/png"},
    ".svg": {"image/svg+xml"},
}


def require(holds: object, problem: str) -> None:
    if not holds:
        sys.exit(f"The release is broken: {problem}")


def run(*command: str | Path, folder: Path, env: dict[str, str] | None = None) -> None:
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    require(not done.returncode, f"{shlex.join(map(str, command))}\n{done.stdout}{done.stderr}")


def patience(awaited: str) -> Iterator[None]:
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        require(time.monotonic() < deadline, f"no {awaited} within {WAIT_SECONDS} seconds.")
        yield
        time.sleep(0.2)


def free_port() -> str:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


@dataclass(frozen=True)
class Client:
    port: str
    token: str | None = None

    def ask(self, path: str, body: object = None) -> tuple[int, str, bytes]:
        """The status, the media type and the content."""
        request = Request(f"http://127.0.0.1:{self.port}{path}")
        if body is not None:
            request.data = json.dumps(body).encode()
            request.add_header("Content-Type", "application/json")
        if self.token:
            request.add_header("Authorization", f"Bearer {self.token}")
        try:
            response = build_opener(ProxyHandler({})).open(request, timeout=60)
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.headers.get_content_type(), response.read()


def variables(environment: Path, home: Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if "JGCVIZ" not in name}
    return inherited | {
        "PATH": f"{environment / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": "",
        "JGCVIZ_CACHE": str(home / "cache"),
    }


@contextmanager
def serving(command: list[str], port: str, environment: Path, scratch: Path) -> Iterator[Client]:
    """A client that holds the token which the server printed, if it printed one."""
    home = Path(mkdtemp(dir=scratch))
    log, env = home / "output.txt", variables(environment, home)
    require((environment / "bin" / command[0]).exists(), f"{command[0]} is not installed.")
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=home, env=env, stdout=output, stderr=output) as server,
    ):
        try:
            for _ in patience("printed address"):
                require(server.poll() is None, f"the server ended:\n{log.read_text()}")
                if address := re.search(rf":{port}/(?:\?token=(\S+))?\s", log.read_text()):
                    break
            yield Client(port, address[1])
        finally:
            server.kill()


def check_assets(client: Client) -> None:
    """Dash answers an unknown path with the page and 200, so the status alone proves nothing."""
    status, kind, page = client.ask("/")
    require((status, kind) == (200, "text/html"), f"the page is {kind}, with status {status}.")
    named = set(re.findall(r"""["'(]\./assets/([^"'?)]+)""", page.decode()))
    assets = CHECKOUT / "assets"
    files = {file.relative_to(assets).as_posix() for file in assets.rglob("[!.]*.*")}
    for suffix in ".css", ".js":
        require(any(name.endswith(suffix) for name in named), f"the page names no {suffix} file.")
    require(named <= files, f"the page names assets that do not exist: {named - files}.")
    for name in sorted(files):
        _, kind, body = client.ask(f"/assets/{name}")
        require(body == (assets / name).read_bytes(), f"/assets/{name} is not the file.")
        require(kind in TYPES.get(PurePosixPath(name).suffix, {kind}), f"{name} is {kind}.")


def check_suggestion(client: Client) -> None:
    project = re.search(r'"uid\\?":\s*\\?"([\w-]+)', client.ask("/_dash-layout")[2].decode())
    require(project, "the page shows no project.")
    for _ in patience("suggestion"):
        status, _, body = client.ask(f"/api/{project[1]}/queue", {"client": "check"})
        require(status == 200, f"the queue answers {status}: {body!r}.")
        if json.loads(body)["offers"]:
            return


def instructions() -> list[tuple[str, str]]:
    text = re.sub(r"(?m)^\s*#.*\n", "", (CHECKOUT / "Dockerfile").read_text())
    return re.findall(r"(?m)^([A-Z]+) +(.*)$", text.replace("\\\n", " "))


def copy_as_docker(arguments: str, folder: Path) -> None:
    *names, target = shlex.split(arguments)
    admitted = (CHECKOUT / ".dockerignore").read_text().split()
    for name in names:
        require(f"!{name}" in admitted, f".dockerignore does not admit {name}.")
        if (source := CHECKOUT / name).is_dir():
            shutil.copytree(source, folder / target, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(source, folder / target)


def check_dockerfile(python: str, environment: Path, scratch: Path) -> None:
    steps = instructions()
    final_stage = max(number for number, (word, _) in enumerate(steps) if word == "FROM")
    final = dict(steps[final_stage:])
    installed_at = final["COPY"].split()[1]
    (source := scratch / "source").mkdir()
    for word, arguments in steps[:final_stage]:
        if word == "COPY":
            copy_as_docker(arguments, source)
        elif word == "RUN":
            command = arguments.replace(installed_at, shlex.quote(str(environment)))
            run("sh", "-c", f'python() {{ command "$0" "$@"; }}; {command}', python, folder=source)
    shutil.rmtree(source)  # the final image has only the environment
    port = free_port()
    start, health = (
        json.loads(text.replace(final["EXPOSE"], port))
        for text in (final["CMD"], final["HEALTHCHECK"].partition("CMD")[2])
    )
    with serving(start, port, environment, scratch) as client:
        run(*health, folder=scratch, env=variables(environment, scratch))
        require(Client(port).ask("/")[0] == 401, "the page is served without the token.")
        check_assets(client)
        check_suggestion(client)


def wheel(scratch: Path) -> str:
    # With no --wheel, the wheel is built from the source archive, which checks that too.
    run(sys.executable, "-m", "build", "--outdir", scratch, CHECKOUT, folder=scratch)
    return str(next(scratch.glob("*.whl")))


def git_url(scratch: Path) -> str:
    """A new repository of the files that git does not ignore, committed here or not."""
    repository = scratch / "repository.git"
    run("git", "init", "--bare", repository, folder=scratch)
    git = ["git", f"--git-dir={repository}", f"--work-tree={CHECKOUT}"]
    author = ["-c", "user.name=check", "-c", "user.email=check@example.invalid"]
    run(*git, "add", "--all", folder=CHECKOUT)
    run(*git, *author, "commit", "--no-gpg-sign", "--message=Release", folder=CHECKOUT)
    return f"git+{repository.as_uri()}"


def check_install(requirement: str, environment: Path, scratch: Path) -> None:
    run(environment / "bin/pip", "uninstall", "--yes", "jgcviz", folder=scratch)
    run(environment / "bin/pip", "install", requirement, folder=scratch)
    port = free_port()
    command = ["jgcviz", "demo", "--no-browser", "--port", port]
    with serving(command, port, environment, scratch) as client:
        check_assets(client)
        check_suggestion(client)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="the interpreter to install for")
    parser.add_argument("--keep", type=Path, help="make the environment here, and leave it")
    options = parser.parse_args()
    with TemporaryDirectory(prefix="jgcviz-release-") as temporary:
        scratch = Path(temporary)
        environment = (options.keep or scratch / "environment").absolute()
        check_dockerfile(options.python, environment, scratch)
        sys.stdout.write("The Dockerfile's commands serve the demo, behind a token.\n")
        for name, build in ("wheel", wheel), ("git URL", git_url):
            check_install(build(scratch), environment, scratch)
            sys.stdout.write(f"Installed from a {name}, the command serves the demo.\n")


if __name__ == "__main__":
    main()
