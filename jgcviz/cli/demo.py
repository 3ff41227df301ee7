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
    """Serve a bundled set: digits (the default), fashion or bridge."""
    from jgcviz.service.model_choice import ModelChoice
    from jgcviz.service.opening import open_demo

    choice = ModelChoice.parse(model) if model else None
    host_project(open_demo(name, folder, choice), folder, **serving)
