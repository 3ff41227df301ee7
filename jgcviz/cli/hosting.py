"""What ``demo`` and ``serve`` do once they know their project."""

import signal
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from jgcviz.service.project import Project


def host_project(
    project: "Project | None",
    folder: Path | None,
    host: str,
    port: int | None,
    allow_host: Sequence[str],
    no_browser: bool,
) -> None:
    from jgcviz.web.app import create_app
    from jgcviz.web.server import favour_key_presses, serve
    from jgcviz.web.stage import Stage

    def announce(bound_port: int) -> None:
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://{f'[{name}]' if ':' in name else name}:{bound_port}/"
        if project:
            click.echo(f"Your work is kept in {project.workspace.folder.path}")
        click.echo(f"jgcviz is at {url} (Ctrl+C stops it)")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    favour_key_presses()
    with closing(Stage(project, folder)) as stage:
        serve(create_app(stage, allowed_hosts=[host, *allow_host]).server, host, port, announce)
