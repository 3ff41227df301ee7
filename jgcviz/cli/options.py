"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import click

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]
PATH = click.Path(path_type=Path)


def together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


serving = together(
    click.option(
        "--project", "folder", type=PATH, metavar="FOLDER", help="Where the work is kept."
    ),
    click.option(
        "--host", default="127.0.0.1", show_default=True, help="The address to listen on."
    ),
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        metavar="PORT",
        help="By default 8050, or the next free one.",
    ),
    click.option(
        "--allow-host",
        multiple=True,
        metavar="NAME",
        help="Also answer to this host name. Repeatable.",
    ),
    click.option("--no-browser", is_flag=True, help="Do not open the page."),
)

reading = together(
    click.option("--labels", metavar="COLUMN|FILE", help="Labels to start from."),
    click.option("--truth", metavar="COLUMN|FILE", help="Ground truth, hidden from the model."),
    click.option("--id-column", metavar="COLUMN", help="The column of sample ids."),
)
