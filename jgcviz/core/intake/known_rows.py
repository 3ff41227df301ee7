"""Tell a batch's new samples from those that the project has, and give the new ones ids."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count, islice, pairwise
from pathlib import PurePosixPath
from typing import Final

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix
from jgcviz.datasets.cells import cell_text, free_name, listed, strings_of
from jgcviz.datasets.documents import is_document
from jgcviz.datasets.folders import PLAIN_TEXT
from jgcviz.datasets.images.stored import thumbnail
from jgcviz.datasets.listing import is_image
from jgcviz.datasets.tables.identity import is_saved_index
from jgcviz.errors import InputError
from jgcviz.schema import INDEX_PREFIX, Dataset, Role, View, ViewKind
from jgcviz.words import counted

NEW: Final = -1
_BLOCK_CELLS: Final = 4_000_000
_RELATIVE: Final = 1e-6
_ROUNDING: Final = {ViewKind.ENCODED: 1e-2, ViewKind.DESCRIPTOR: 1e-4}  # on another machine


def known_rows(known: Dataset, new: Dataset) -> Array:
    """Each sample's row in the project, or ``NEW``. A known id with other content is refused.

    Row numbers and files' names are no such ids: the next batch may well use them again.
    """
    if are_files(known) and are_files(new):
        return _same_files(known, new)
    if has_row_numbers(known) and new.reading.get("keeps_repeats"):
        return np.full(len(new), NEW)
    rows = np.array([known.row_of.get(sample, NEW) for sample in new.ids])
    again = np.flatnonzero(rows != NEW)
    changed = again[~_are_same(known, rows[again], new, again)]
    if has_row_numbers(known) and (len(changed) or not has_row_numbers(new)):
        return _same_content(known, new)
    if len(changed):
        raise InputError(
            f"Nothing was added: the project has {listed(new.ids[at] for at in changed)} "
            f"already, with other content{_difference(known, rows[changed[0]], new, changed[0])}. "
            "Leave those rows out, or give them new ids."
        )
    return rows


def namesake_notes(known: Dataset, new: Dataset, rows: Array) -> list[str]:
    """If many of these new rows have a known text, one column may just be spelled otherwise."""
    if not (known.texts and new.texts):
        return []
    times, row_of = Counter(known.texts), {text: row for row, text in enumerate(known.texts)}
    alike = [at for at in rows.tolist() if times[new.texts[at]] == 1 and new.texts[at]]
    if 10 * len(alike) <= len(rows):
        return []
    difference = _difference(known, row_of[new.texts[alike[0]]], new, alike[0])
    subject = counted(len(alike), "new sample has", "new samples have")
    return [f"{subject} the text of a known one{difference}."]


def _difference(known: Dataset, row: int, new: Dataset, at: int) -> str:
    for name, role in known.roles.items():
        if role in (Role.FEATURE, Role.TEXT) and name in new.columns:
            was, now = (cell_text(d.columns[name][r].as_py()) for d, r in ((known, row), (new, at)))
            if was != now:
                return f" (in {name!r}, {was[:60]!r} is now {now[:60]!r})"
    return ""


def free_ids(known: Dataset, new: Dataset, rows: Array) -> list[str]:
    """Their own, if those are free. Else paths gain their source's name, and numbers count on."""
    own, taken = [new.ids[row] for row in rows], known.row_of.keys()
    is_counted = has_row_numbers(known) and all(map(str.__eq__, new.ids, map(str, count())))
    if taken.isdisjoint(own) and not is_counted:
        return own
    if are_files(new):
        source = new.sources[0]["name"].removesuffix(".zip") if len(new.sources) == 1 else "added"
        folder = free_name(source, {sample.partition("/")[0] for sample in taken})
        return [f"{folder}/{sample}" for sample in own]
    numbers = (number for number in map(str, count(len(known))) if number not in taken)
    return list(islice(numbers, len(rows)))


def are_files(dataset: Dataset) -> bool:
    first = dataset.ids[0]
    of_documents = is_document(first) and dataset.roles.get("file") == Role.ID
    return of_documents or is_image(first) or first.lower().endswith(PLAIN_TEXT)


def has_row_numbers(dataset: Dataset) -> bool:
    """Also those of a row index with no name. Only the first batch tells."""
    first = dataset.ids[: [*dataset.starts, len(dataset)][1]]
    names = [part.get("id_column") or "" for part in dataset.reading.get("parts", ())]
    names += [
        name.removeprefix(INDEX_PREFIX)
        for name, role in dataset.roles.items()
        if role == Role.INDEX and dataset.columns[name][0].is_valid
    ]
    return all(map(is_saved_index, names)) and all(map(str.isdecimal, first))


def _same_files(known: Dataset, new: Dataset) -> Array:
    """A file's path begins elsewhere when other folders are given with it."""
    by_name = defaultdict(list)
    for row, sample in enumerate(known.ids):
        by_name[PurePosixPath(sample).name].append(row)

    def may_be_same(row: int, at: int) -> bool:
        one, other = f"/{known.ids[row]}", f"/{new.ids[at]}"
        has_mark = bool(known.marks and new.marks and known.marks[row] == new.marks[at])
        return has_mark or one.endswith(other) or other.endswith(one)

    pairs = [
        (row, at)
        for at, sample in enumerate(new.ids)
        for row in by_name[PurePosixPath(sample).name]
        if may_be_same(row, at)
    ]
    earlier, again = np.array(pairs, int).reshape(-1, 2).T
    same, rows = _are_same(known, earlier, new, again), np.full(len(new), NEW)
    rows[again[same]] = earlier[same]
    return rows


def _same_content(known: Dataset, new: Dataset) -> Array:
    """In any order. Answers such as "Thanks" recur by chance, so they alone show no overlap."""
    earlier, later = _contents(known), _contents(new)
    offered = Counter(later)
    batches = (Counter(earlier[start:end]) for start, end in pairwise([*known.starts, len(known)]))
    covered = max((batch & offered).total() / batch.total() for batch in batches)
    if covered < 0.5:  # not a grown file, in which columns that are only shown may have changed
        names = [name for name in known.shown if name in new.columns]
        earlier, later = _with_cells(known, earlier, names), _with_cells(new, later, names)
    waiting = defaultdict(list)
    for row, content in reversed([*enumerate(earlier)]):
        waiting[content].append(row)
    is_rare = [len(waiting[content]) == 1 for content in later if waiting[content]]
    if covered < 1 and 2 * sum(is_rare) <= len(is_rare):
        return np.full(len(new), NEW)
    return np.array([waiting[content].pop() if waiting[content] else NEW for content in later])


def _contents(dataset: Dataset) -> list[int]:
    """A hash a row. A picture stands for its views, which another machine may round otherwise."""
    views = [view for view in dataset.views if view.kind not in _ROUNDING]

    def content(row: int) -> int:
        text = dataset.texts[row] if dataset.texts else ""
        picture = thumbnail(dataset.pictures, row) if len(views) < len(dataset.views) else None
        return hash((text, picture, *(_bytes_of(view.values, row) for view in views)))

    return [*map(content, range(len(dataset)))]


def _bytes_of(values: Matrix, row: int) -> bytes:
    """The same for dense and sparse rows, and for single and double precision."""
    if sparse.issparse(values):
        span = slice(*values.indptr[row : row + 2])
        order = np.argsort(values.indices[span])
        places, cells = values.indices[span][order], values.data[span][order]
    else:
        places, cells = np.arange(values.shape[1]), values[row]
    with np.errstate(over="ignore"):
        cells = np.where(cells == cells, cells, np.inf).astype(np.float32)
    return bytes(places[cells != 0].astype(np.int64).tobytes() + cells[cells != 0].tobytes())


def _with_cells(dataset: Dataset, contents: list[int], names: Sequence[str]) -> list[int]:
    cells = (strings_of(dataset.columns[name]).to_pylist() for name in names)
    return [*map(hash, zip(contents, *cells, strict=True))]


def _are_same(known: Dataset, rows: Array, new: Dataset, others: Array) -> Array:
    """By their texts and features. Columns that are only shown may have changed."""
    same = np.ones(len(rows), bool)
    if known.texts and new.texts:
        pairs = zip(rows, others, strict=True)
        same &= np.array([known.texts[one] == new.texts[other] for one, other in pairs], bool)
    has_plain_views = any(view.kind is ViewKind.DESCRIPTOR for view in known.views)
    for view, other in zip(known.views, new.views, strict=True):
        if view.kind is ViewKind.ENCODED and has_plain_views:
            continue  # an encoder that joined later has read the project's copies of the pictures
        are_sparse = sparse.issparse(view.values) and sparse.issparse(other.values)
        step = max(1, _BLOCK_CELLS // (100 if are_sparse else view.features))
        for start in range(0, len(rows), step):
            span = slice(start, start + step)
            same[span] &= _are_close(view, view.values[rows[span]], other.values[others[span]])
    return same


def _are_close(view: View, one: Matrix, other: Matrix) -> Array:
    slack = _ROUNDING.get(view.kind, 0)
    if sparse.issparse(one) or sparse.issparse(other):
        one, other = sparse.csr_array(one, dtype=float), sparse.csr_array(other, dtype=float)
        excess = abs(one - other) - _RELATIVE * abs(other)
        return np.asarray((excess > slack).sum(axis=1) == 0)
    return np.asarray(np.all(np.isclose(one, other, _RELATIVE, slack, equal_nan=True), axis=1))
