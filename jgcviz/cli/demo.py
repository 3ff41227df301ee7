from pathlib import Path
from typing import Any

import click

from jgcviz.cli import options
from jgcviz.cli.hosting import host_project


@click.command()
@click.argument("name", default="digits")
@options.serving
def demo(name: str, folder: Path | None, **serving: Any) -> None:
    """Serve a bundled set: digits (the default) or fashion."""
    from jgcviz.service.opening import open_demo

    host_project(open_demo(name, folder), folder, **serving)
