"""What ``demo`` and ``serve`` do once they have a project."""

import signal
import sys
import threading
import webbrowser
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from jgcviz.service.project import Project


def host_project(
    project: "Project", host: str, port: int | None, allow_host: Sequence[str], no_browser: bool
) -> None:
    from jgcviz.web.app import create_app
    from jgcviz.web.server import favour_key_presses, serve

    def announce(bound_port: int) -> None:
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://{f'[{name}]' if ':' in name else name}:{bound_port}/"
        click.echo(f"Your work is kept in {project.workspace.folder.path}")
        click.echo(f"jgcviz is at {url} (Ctrl+C stops it)")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with project:
        favour_key_presses()
        serve(create_app(project, allowed_hosts=[host, *allow_host]).server, host, port, announce)
