"""Read sources into a `Dataset`: one reader a source, then one assembly."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Number
from os import PathLike
from pathlib import Path
from typing import Any

from jgcviz.datasets.assembly import assemble
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part, Source
from jgcviz.datasets.registry import bare_name, read_part, unreadable
from jgcviz.errors import InputError
from jgcviz.progress import Progress, silent
from jgcviz.schema import Dataset


def read_dataset(sources: Any, options: ReadOptions, progress: Progress = silent) -> Dataset:
    """Read a path, array, sparse matrix or DataFrame, a list of them, or a dict by view name.

    ``Dataset.sources`` describes the files among them. Files of labels are under ``reading``.
    """
    listed = _listed(sources)
    parts = []
    for done, source in enumerate(listed):
        progress(f"Reading {source.title}", done / len(listed))
        part = read_part(source, options, _within(progress, done, len(listed)))
        parts.append(_renamed(part, source.view_name) if isinstance(sources, Mapping) else part)
    progress("Joining the sources", 1.0)
    dataset, label_files = assemble(parts, options)
    files = [source.value for source in listed if isinstance(source.value, Path)]
    return replace(
        dataset,
        sources=describe_sources(files),
        reading=dataset.reading | {"label_files": describe_sources(label_files)},
    )


def describe_sources(paths: Iterable[str | PathLike[str]]) -> list[dict[str, str]]:
    """Each file's name, without its folders, and the SHA-256 of its bytes."""
    return [{"name": path.name, "sha256": _sha256(path)} for path in map(Path, paths)]


def _sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(path, error) from error


def _listed(sources: Any) -> list[Source]:
    if isinstance(sources, Mapping):
        listed = [_source(value, str(name), named=True) for name, value in sources.items()]
    else:
        several = isinstance(sources, list | tuple) and not _is_nested_matrix(sources)
        values = enumerate(sources if several else [sources], 1)
        listed = [_source(value, f"view{number}", named=False) for number, value in values]
    if not listed:
        raise InputError("There is no source to read.")
    return listed


def _is_nested_matrix(rows: Any) -> bool:
    first = rows[0] if rows else None
    return isinstance(first, list | tuple) and bool(first) and isinstance(first[0], Number)


def _source(value: Any, name: str, *, named: bool) -> Source:
    if not name.strip():
        raise InputError("A view's name cannot be empty.")
    if not isinstance(value, str | PathLike):
        return Source(value, name, name)
    path = Path(value)
    return Source(path, path.name or str(path), name if named else bare_name(path))


def _renamed(part: Part, name: str) -> Part:
    if len(part.views) == 1:
        return replace(part, views=[replace(part.views[0], name=name)])
    return replace(part, views=[replace(view, name=f"{name}/{view.name}") for view in part.views])


def _within(progress: Progress, done: int, total: int) -> Progress:
    return lambda step, share: progress(step, (done + share) / total)
