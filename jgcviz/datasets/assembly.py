"""Join any mix of parts into one checked data set."""

from collections import ChainMap
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from jgcviz import limits
from jgcviz.datasets.cells import filled_in, free_name, listed
from jgcviz.datasets.gaps import with_gaps_marked
from jgcviz.datasets.joining import Placed, join
from jgcviz.datasets.labels import settle_labels
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.part import Part
from jgcviz.datasets.weak_columns import with_weak_columns
from jgcviz.errors import InputError
from jgcviz.schema import Dataset, PartReading, Role, View
from jgcviz.typed_columns import typed
from jgcviz.written import texts_of, untyped

Columns = dict[str, pa.Array]


def assemble(parts: Sequence[Part], options: ReadOptions) -> tuple[Dataset, list[Path]]:
    """The data set, and the files of labels that were read for it."""
    _require_samples(parts, options)
    notes = [note for part in parts for note in part.notes]
    _check_limits(parts)
    ids, placed = join(parts, notes)
    limits.SAMPLES.check(len(ids), "The data")
    views, readings = _views(placed, notes, options.like is not None)
    if not any(view.missing < len(ids) or view.is_raw for view in views):
        raise InputError(f"The view {views[0].name!r} has no number for any sample.")
    settled = settle_labels(ids, placed, options, notes)
    pictures = (one.pictures(one.part.pictures) for one in placed if one.part.pictures)
    texts = (one.cells(one.part.texts) for one in placed if one.part.texts)
    marks = (one.cells(one.part.marks) for one in placed if one.part.marks)
    columns, roles, written = _columns(placed)
    dataset = Dataset(
        ids,
        views,
        labels=settled.classes.get("labels"),
        truth=settled.classes.get("truth"),
        pictures=next(pictures, None),
        texts=next(texts, None),
        marks=next(marks, None),
        columns=columns,
        written=written,
        roles=roles | {name: role for role, name in settled.columns.items() if name in roles},
        notes=notes,
        reading={
            "parts": readings,
            "label_columns": settled.columns,
            "unowned": settled.unowned,
            "options": options.remembered(),
            "picture_size": options.picture_size,
            "tags": bool(options.tags),
        },
        waiting=placed[0].waiting,
    )
    if parts[0].awaits_encoders:
        dataset.reading["awaits_encoders"] = True
    dataset = with_weak_columns(dataset, options)
    empty = np.setdiff1d(np.flatnonzero(~dataset.described()), dataset.waiting)
    if blank := [ids[row] for row in empty]:
        notes.append(f"Empty, and so never asked about and given no class: {listed(blank)}.")
    return dataset, settled.files


def require_id_column(options: ReadOptions, found: Collection[str | None], titles: str) -> None:
    if (wanted := options.id_column) is not None and wanted not in (*found, NONE):
        raise InputError(f"id_column: there is no column named {wanted!r} in {titles}.")


def _require_samples(parts: Sequence[Part], options: ReadOptions) -> None:
    for part in parts:
        if part.count == 0:
            raise InputError(f"{part.title} has no samples.")
    titles = ", ".join(part.title for part in parts)
    require_id_column(options, [part.reading.get("id_column") for part in parts], titles)
    if not any(part.views for part in parts):
        raise InputError(
            f"There are no features in {titles}: no text, picture, category or number."
        )


def _check_limits(parts: Sequence[Part]) -> None:
    limits.VIEWS.check(sum(len(part.views) for part in parts), "The data")
    for part in parts:
        limits.SAMPLES.check(part.count, part.title)
        for view in part.views:
            limits.FEATURES.check(view.features, f"{part.title}: the view {view.name!r}")


def _views(
    placed: Sequence[Placed], notes: list[str], is_batch: bool
) -> tuple[list[View], list[PartReading]]:
    """The views under names that all differ, and what to remember of each part."""
    views: dict[str, View] = {}
    readings: list[PartReading] = []
    for one in placed:
        names = []
        for view in one.part.views:
            name = free_name(view.name, views)
            views[name] = with_gaps_marked(
                replace(one.view(view), name=name), notes, len(one.part.waiting), is_batch=is_batch
            )
            names.append(name)
        readings.append(one.part.reading | {"source": one.part.title, "views": names})
    return list(views.values()), readings


def _columns(placed: Sequence[Placed]) -> tuple[Columns, dict[str, str], Columns]:
    """Every source's columns, their roles, and their cells as written. Copies of one are merged."""
    columns: Columns = {}
    written: Columns = {}
    roles: dict[str, str] = {}
    for one in placed:
        part = one.part
        for name in dict.fromkeys([*part.written, *part.columns]):
            role, own = part.roles.get(name, Role.SHOWN), part.columns.get(name)
            cells = part.written.get(name, None if part.roles or own is None else untyped(own))
            if name in columns and name in part.label_columns:
                continue
            if name in written and cells is not None and roles.get(name) != Role.FEATURE:
                earlier = texts_of(written[name])
                if merged := filled_in(earlier, texts_of(one.column(cells))):
                    if merged != earlier:
                        written[name] = untyped(filled := pa.array(merged))
                        columns[name] = typed(filled) if role == Role.SHOWN else filled
                    continue
            name = free_name(name, ChainMap(columns, written))
            if cells is not None:
                written[name] = one.column(cells)
            if own is not None:
                columns[name] = one.column(own if part.roles else typed(own))
                roles[name] = Role.SHOWN if role == Role.CLASSES else role
    return columns, {name: roles.get(name, Role.SHOWN) for name in columns}, written
