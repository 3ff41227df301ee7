from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options
from jgcviz.cli.hosting import host_project


@click.command()
@click.argument("name", default="digits")
@options.serving
@options.model
def demo(name: str, folder: Path | None, model: Any, **serving: Any) -> None:
    """Serve a bundled set: digits (the default), tickets, fashion or bridge."""
    from jgcviz.core.opening import open_demo

    host_project(open_demo(name, folder, model), folder, **serving)
