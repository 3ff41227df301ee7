"""What ``demo`` and ``serve`` do once they know their project."""

import os
import signal
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, cast
from urllib.parse import urlencode

import click

from jgcviz.cli.options import say

if TYPE_CHECKING:
    from flask import Flask

    from jgcviz.core.workspace import Workspace
    from jgcviz.web.guard import Access

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def host_project(
    project: "Workspace | None",
    folder: Path | None,
    host: str,
    port: int | None,
    allow_host: Sequence[str],
    allow_llm: Sequence[str],
    no_browser: bool,
    prefix: str = "",
) -> None:
    from jgcviz.core.intake.summary import notes_of
    from jgcviz.web.app import create_app
    from jgcviz.web.guard import Access
    from jgcviz.web.library import Library
    from jgcviz.web.server import favour_key_presses, serve

    if project:
        say(notes_of(project.dataset))
    access = Access.for_address(host, allow_host)

    def announce(bound_port: int) -> None:
        url = f"http://{local_name(host)}:{bound_port}{prefix}/{_query(access)}"
        if project:
            click.echo(f"Your work is kept in {project.folder.path}")
        click.echo(f"jgcviz is at {url} (Ctrl+C stops it)")
        if host in _EVERYWHERE:
            click.echo("Others reach it at this machine's address, with the same port.")
        if access.token:
            click.echo("That token is the owner's. Give annotators links of their own, under Team.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    stop_on_terminate()
    favour_key_presses()
    with closing(Library(project, folder, llm_servers=allow_llm)) as library:
        serve(create_app(library, access).server, host, port, prefix, announce)


def local_name(host: str) -> str:
    """For an address that works on this machine."""
    name = _EVERYWHERE.get(host, host)
    return f"[{name}]" if ":" in name else name


def stop_on_terminate() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())


def wsgi_application(folder: str | None) -> "Flask":
    """For another server to run. Where that listens is unknown, so a token is always needed."""
    from jgcviz.core.opening import open_demo
    from jgcviz.core.workspace import Workspace
    from jgcviz.web.app import create_app
    from jgcviz.web.guard import Access
    from jgcviz.web.library import Library
    from jgcviz.web.server import favour_key_presses

    access = Access.for_address(None, os.environ.get("JGCVIZ_HOSTS", "").replace(",", " ").split())
    favour_key_presses()
    workspace = Workspace(Path(folder)) if folder else open_demo("digits")
    app = create_app(
        Library(workspace, llm_servers=os.environ.get("JGCVIZ_ALLOW_LLM", "").split()), access
    )
    click.echo(f"Open jgcviz at its address followed by /{_query(access)}", err=True)
    return cast("Flask", app.server)


def _query(access: "Access") -> str:
    return f"?{urlencode({'token': access.token})}" if access.token else ""
