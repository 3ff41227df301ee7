"""Read sources into a `Dataset`: one reader a source, then one assembly."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import compress
from numbers import Number
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from jgcviz.datasets.assembly import assemble
from jgcviz.datasets.cells import cell_text, free_name
from jgcviz.datasets.documents import is_document
from jgcviz.datasets.folders import PLAIN_TEXT
from jgcviz.datasets.images.previews import read_previews
from jgcviz.datasets.listing import folder_files, is_image
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.part import LooseFiles, Part, Source
from jgcviz.datasets.registry import as_table, bare_name, read_part
from jgcviz.datasets.tables.formats import unreadable
from jgcviz.datasets.tables.identity import without_predictions
from jgcviz.datasets.tables.stacking import are_more_samples, kind_of, stacked
from jgcviz.datasets.tables.table import Table, column_of
from jgcviz.errors import InputError
from jgcviz.features import descriptors
from jgcviz.features.encoders.hub import view_name
from jgcviz.progress import Progress, silent, within
from jgcviz.schema import INDEX_PREFIX, Dataset, Role, ViewKind


def read_dataset(sources: Any, options: ReadOptions, progress: Progress = silent) -> Dataset:
    """Read a path, array, sparse matrix or DataFrame, a list of them, or a dict by view name.

    ``Dataset.sources`` describes the files among them. Files of labels are under ``reading``.
    """
    given = _listed(sources)
    listed = given if isinstance(sources, Mapping) else _with_files_gathered(given)
    with ExitStack() as opened:
        for at, source in enumerate(listed := list(listed)):
            progress(f"Reading {source.title}", at / len(listed))
            if (table := as_table(source, options, opened)) is not None:
                listed[at] = replace(source, value=without_predictions(table))
        listed = (
            listed if isinstance(sources, Mapping) else _with_like_tables_stacked(listed, options)
        )
        if len(listed) > 1 or not isinstance(listed[0].value, Table):
            options = replace(options, defers=False, postpones_encoders=False)
        parts = [
            read_part(one, options, within(progress, at, len(listed)))
            for at, one in enumerate(listed)
        ]
    _require_options_used(parts, options)
    if isinstance(sources, Mapping):
        parts = [_renamed(part, one.view_name) for part, one in zip(parts, listed, strict=True)]
    progress("Joining the sources", 1.0)
    dataset, label_files = assemble(parts, options)
    if previews := [] if options.previews is None else [Path(options.previews)]:
        pictures, marks, notes = read_previews(previews[0], dataset.ids, options, progress)
        dataset = replace(dataset, pictures=pictures, marks=marks, notes=dataset.notes + notes)
    files = [source.value for source in given if isinstance(source.value, Path)]
    paths = [] if options.confined_to else [str(file.absolute()) for file in files + previews]
    return replace(
        _with_index(dataset, given[0].value) if len(given) == 1 else dataset,
        sources=describe_sources(files),
        reading=dataset.reading | {"label_files": describe_sources(label_files), "paths": paths},
    )


def _with_index(dataset: Dataset, frame: Any) -> Dataset:
    if not isinstance(frame, pd.DataFrame) or len(frame) != len(dataset):
        return dataset
    if frame.index.names == [None] and frame.index.equals(pd.RangeIndex(len(frame))):
        return dataset
    columns, roles = dict(dataset.columns), dict(dataset.roles)
    for level, name in enumerate(frame.index.names):
        own = free_name(INDEX_PREFIX + cell_text(name), columns)
        columns[own], roles[own] = column_of(frame.index.get_level_values(level)), Role.INDEX
    return replace(dataset, columns=columns, roles=roles)


def _with_like_tables_stacked(sources: list[Source], options: ReadOptions) -> list[Source]:
    groups: dict[object, list[Source]] = {}
    for at, source in enumerate(sources):
        is_table = isinstance(source.value, Table) and len(sources) > 1
        groups.setdefault(kind_of(source.value, options) if is_table else at, []).append(source)
    for first, *others in groups.values():
        tables = [source.value for source in (first, *others)]
        if others and are_more_samples(tables, options):
            whole = replace(first, value=stacked(tables, options))
            sources = [
                whole if one is first else one
                for one in sources
                if not any(one is o for o in others)
            ]
    return sources


def describe_sources(paths: Iterable[str | PathLike[str]]) -> list[dict[str, str]]:
    """Each file's name, without its folders, and the SHA-256 of its bytes.

    A folder's hash covers its files and their paths; if its samples are images, only those.
    """
    return [{"name": _title(path), "sha256": _sha256(path)} for path in map(Path, paths)]


def _sha256(path: Path) -> str:
    try:
        if path.is_dir():
            found = folder_files(path).items()
            images = [(name, file) for name, file in found if is_image(name)]
            are_samples = len(images) >= max(1, sum(is_document(name) for name, _ in found))
            hashed = images if are_samples else found
            lines = [f"{_image_hash(file)} {name}\n" for name, file in hashed]
            return hashlib.sha256("".join(lines).encode()).hexdigest()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(_title(path), error) from error


def _image_hash(path: Path) -> str:
    """An unreadable image is skipped with a note, so it must not fail the folder's hash."""
    with suppress(InputError):
        return _sha256(path) if path.is_file() else ""
    return ""


def _title(path: Path) -> str:
    return path.name or path.resolve().name or str(path)


def _with_files_gathered(sources: list[Source]) -> list[Source]:
    """Beside documents, a text file is one more of them, and not one text a line."""
    sources = _gathered(sources, "images", is_image)
    if not any(_is_file(source, is_document) for source in sources):
        return sources
    return _gathered(
        sources, "texts", lambda name: is_document(name) or name.lower().endswith(PLAIN_TEXT)
    )


def _gathered(sources: list[Source], kind: str, is_of_kind: Callable[[str], bool]) -> list[Source]:
    """Such files are the samples of one source, which stands where the first of them stood."""
    loose = [_is_file(source, is_of_kind) for source in sources]
    if not any(loose):
        return sources
    paths = tuple(source.value for source in compress(sources, loose))
    title = paths[0].name + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")
    gathered = [source for source, is_loose in zip(sources, loose, strict=True) if not is_loose]
    gathered.insert(loose.index(True), Source(LooseFiles(paths), title, kind))
    return gathered


def _is_file(source: Source, is_of_kind: Callable[[str], bool]) -> bool:
    path = source.value
    return isinstance(path, Path) and is_of_kind(path.name) and path.is_file()


def _require_names_found(parts: list[Part], options: ReadOptions, titles: str) -> None:
    matched = {pattern for part in parts for pattern in part.reading.get("matched", ())}
    for flag, patterns in ("--view", options.patterns_of_views), ("--ignore", options.ignore):
        for pattern in sorted(set(patterns) - matched):
            raise InputError(f"{flag}: nothing in {titles} is named {pattern!r}.")
    for name, role in options.chosen_roles.items():
        is_shown = role == Role.SHOWN and any(name in part.columns for part in parts)
        if not is_shown and not any(name in part.reading.get("columns", ()) for part in parts):
            raise InputError(f"--role: {titles} has no column {name!r} that can have that role.")
    texts = [name for part in parts for name in part.reading.get("plan", {}).get("texts", ())]
    for name in options.text_columns:
        if name not in texts and not (name == NONE and texts):
            raise InputError(f"--text-column: {titles} has no {name!r}.")
    for name in "image_column", "sheet":
        wanted = getattr(options, name)
        found = [part.reading.get(name) for part in parts]
        if wanted and wanted not in found and not (wanted == NONE and any(found)):
            raise InputError(f"--{name.replace('_', '-')}: {titles} has no {wanted!r}.")


def _require_options_used(parts: list[Part], options: ReadOptions) -> None:
    names = {view.name.rpartition("/")[2] for part in parts for view in part.views}
    titles = ", ".join(part.title for part in parts)
    if options.like is None:  # new samples may lack what the project ignored
        _require_names_found(parts, options, titles)
    has_raw = any(view.is_raw for part in parts for view in part.views)
    for name in map(view_name, options.encoder_models):
        if not any(name in view for view in names) and not (options.is_dry and has_raw):
            raise InputError(f"--encoder: {titles} has no images or text that {name} can read.")
    if options.image_shape and not any(part.pictures for part in parts):
        raise InputError(f"--image-shape: nothing in {titles} has {options.image_shape} values.")
    has_encoded = any(view.kind is ViewKind.ENCODED for part in parts for view in part.views)
    if options.descriptors and not has_encoded and names.isdisjoint(descriptors.NAMES):
        raise InputError(
            f"--descriptors: {titles} has no images. Rows of pixels need --image-shape."
        )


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
    return Source(path, _title(path), name if named else bare_name(path))


def _renamed(part: Part, name: str) -> Part:
    if len(part.views) == 1:
        return replace(part, views=[replace(part.views[0], name=name)])
    return replace(part, views=[replace(view, name=f"{name}/{view.name}") for view in part.views])
