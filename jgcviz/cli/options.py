"""Options that several commands share."""

import json
import re
from collections.abc import Callable, Iterable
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


def _option(names: str, value: str, help: str, **more: Any) -> Decorator:
    return click.option(*names.split(), metavar=value, help=help, **more)


def _list(names: str, value: str, help: str, **more: Any) -> Decorator:
    return _option(names, value, f"{help} Repeatable.", multiple=True, **more)


def _choice(name: str, choices: list[str], help: str) -> Decorator:
    return click.option(name, type=click.Choice(choices), help=help)


sources = click.argument("sources", nargs=-1, required=True, type=PATH, metavar="SOURCE...")


def _prefix(context: click.Context, parameter: click.Parameter, text: str) -> str:
    if not re.fullmatch(r"[\w./~@-]*", text, re.ASCII):
        raise click.BadParameter("It must be a path such as /labels.")
    return "".join(f"/{part}" for part in text.split("/") if part)


listening = together(
    _option("--host", "ADDRESS", "Where to listen; 127.0.0.1 by default.", default="127.0.0.1"),
    _option("--port", "PORT", "8050, or the next free one.", type=click.IntRange(0, 65535)),
    _list("--allow-host", "NAME", "Also answer to this host name."),
    _option("--prefix", "PATH", "Also answer under it, for a proxy.", default="", callback=_prefix),
)

serving = together(
    _option("--project folder", "FOLDER", "Where the work is kept.", type=PATH),
    listening,
    _list("--allow-llm", "URL", "A language model's server, which the page may then ask."),
    click.option("--no-browser", is_flag=True, help="Do not open the page."),
)

layout = together(
    _option("--id-column", "COLUMN", "The column of sample ids, or none to number the rows."),
    _list("--role roles", "COLUMN=ROLE", "Such as id, text, feature, shown, labels or weak."),
    _list("--view views", "NAME=PATTERN,...", "Make a view of these columns or variables."),
    _list("--ignore", "PATTERN", "Columns or variables that are no features."),
    _list("--text-column", "COLUMN", "A column of text, such as a title or an abstract."),
    _option("--image-column", "COLUMN", "The column of image paths."),
    click.option("--header/--no-header", default=None, help="Whether a table names its columns."),
    _option("--header-rows", "N", "Of a header with more rows than the names.", type=int),
    _choice("--decimal", [".", ","], "The decimal mark."),
    _option("--encoding", "NAME", "Of text files and of the names in a zip, such as cp1251."),
    _choice("--combine", ["rows", "columns"], "Like sources are more samples, or more views."),
    _option("--sheet", "NAME", "The sheet of a workbook."),
    _choice("--samples-in", ["rows", "columns"], "The orientation of arrays."),
    _option("--image-shape", "HxW[x3]", "Read flattened images of this shape."),
    _choice("--image-order", ["C", "F"], "Flattened row by row (C) or column by column (F)."),
    _list(
        "--encoder encoders",
        "MODEL",
        "A Hugging Face model or folder in place of the usual; or none.",
    ),
)

reading = together(
    _option("--labels", "COLUMN|FILE", "Labels to start from, or none."),
    _option("--truth", "COLUMN|FILE", "Ground truth, hidden from the model; or none."),
    _list("--weak-labels", "COLUMN[:CONFIDENCE]", "Labels by a model, a rule or a crowd."),
    click.option(
        "--tags/--no-tags", default=None, help="Whether a sample may have several classes."
    ),
    _option("--tag-separator", "MARK", "What parts the tags in a cell, such as ;"),
    _list("--unlabeled", "VALUE", "A value that means no label, such as Unknown."),
    layout,
    _list("--descriptors", "NAME,...", "The descriptors of images."),
    _option("--picture-size", "PIXELS", "Of the copies to zoom into; 1024 by default.", type=int),
    _option("--previews", "FOLDER", "Pictures to show, named by id."),
)

_probabilities = click.option("--probabilities", is_flag=True, help="Add a column for each class.")
output = together(
    _option("-o --output", "FILE", "Its ending picks the format.", type=PATH, required=True),
    _probabilities,
)
exporting = together(
    # As text, since a Path would lose the slash that asks for folders.
    _option("-o --output", "FILE", "Its ending picks the format.", required=True),
    _probabilities,
    click.option("--columns", is_flag=True, help="Your own table, with the labels beside it."),
)

scheduler = _option("--scheduler", "ADDRESS", "Compute on the Dask cluster of this scheduler.")


def say(notes: Iterable[str]) -> None:
    """Notes quote names from files, which must not be able to steer the terminal."""
    for note in notes:
        click.echo(printable(note), err=True)


def printable(line: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in line)


def require_other_file(output: Path, sources: tuple[Path, ...]) -> None:
    if output.resolve() in map(Path.resolve, sources):
        raise click.UsageError(f"{output} is one of the sources. Write to another file.")


def _model_spec(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
    """``NAME,key=value,...`` as the dict that a project takes."""
    if text is None:
        return None
    spec: dict[str, Any] = {}
    for part in map(str.strip, text.split(",")):
        key, _, value = part.partition("=") if "=" in part else ("name", "", part)
        if key == "views_off":
            spec.setdefault(key, []).append(value)
            continue
        try:
            spec[key] = json.loads(value.lower().replace("none", "null"))
        except ValueError:
            spec[key] = value
    return spec


def _model_specs(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
    return [_model_spec(context, option, text) for text in texts]


_MODEL = "NAME[,KEY=VALUE...]", "default, jgcmfme, fme, relish, lgc or gfhf, and its parameters."
model = _option("--model", *_MODEL, callback=_model_spec)
models = _list("--model models", *_MODEL, callback=_model_specs)
