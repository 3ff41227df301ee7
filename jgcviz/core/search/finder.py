"""The rows that fit a query, in order."""

from dataclasses import replace
from typing import NamedTuple, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz.arrays import Array
from jgcviz.core.matching import words
from jgcviz.core.matching.conditions import PROBABILITY, Condition, meets, own_column
from jgcviz.core.model.meaning import Meaning
from jgcviz.core.search import tag_fields
from jgcviz.core.search.likeness import by_likeness
from jgcviz.core.search.query import AUTHOR, CLASS, DISPUTED, DUE, NEXT, SAID, SOURCE, Query
from jgcviz.core.visibility import Visible
from jgcviz.datasets.cells import cell_text, listed, strings_of
from jgcviz.datasets.portions import photos_wait
from jgcviz.errors import InputError
from jgcviz.schema import Dataset
from jgcviz.typed_columns import is_number, typed

_REMEMBERED = 16  # searches
_MOST_VALUES = 200
_COLOURS, _BANDS = 10, 6


class Choices(TypedDict, total=False):
    values: list[tuple[str, int]]
    low: str
    high: str


class Colours(TypedDict):
    legend: list[str]
    places: list[int]  # each row's place in the legend, or -1
    isOrdered: bool


class Found(NamedTuple):
    rows: Array
    is_whole: bool  # while the encoders load, only words match
    with_words: int  # the others only come near the search's meaning
    id_row: int | None  # of the one sample whose id was searched for


class Finder:
    """It remembers the last searches, until the data changes."""

    def __init__(self, meaning: Meaning) -> None:
        self._meaning = meaning
        self._searcher: _Searcher | None = None

    def rows(
        self,
        visible: Visible,
        query: Query,
        sort: str | None = None,
        most: int | None = None,
        *,
        by_meaning: bool = True,
    ) -> Array:
        """Best first, or by the field that ``sort`` names; with a minus before it, falling."""
        dataset = visible.dataset
        scores = np.where(visible.shows(np.arange(len(dataset))), 0.0, np.nan)
        where = [_after_merges(one, visible) for one in query.where]
        tag = tag_fields.sole_tag(visible, where)
        for condition in where:
            if (fits := tag_fields.fitting(visible, condition)) is None:
                fits = meets(column_of(visible, condition.field, tag=tag), condition)
            scores[~fits] = np.nan
        if photos_wait(dataset):  # they have no picture to show yet
            scores[dataset.waiting] = np.nan
        if query.text:
            scores += self.matches(dataset, query.text, by_meaning=by_meaning).scores
        if query.like and visible.snapshot:
            examples = tuple(row for row in query.like if visible.shows(row))
            scores = by_likeness(visible.snapshot, examples, ~np.isnan(scores), most)
        rows = np.flatnonzero(~np.isnan(scores))
        if sort:
            field, order = sort[1:], "descending" if sort[0] == "-" else "ascending"
            keys = column_of(visible, field, by_name=True, tag=tag).take(rows)
            return np.asarray(rows[pc.array_sort_indices(keys, order).to_numpy()][:most])
        return rows[np.argsort(-scores[rows], kind="stable")][:most]

    def found(self, visible: Visible, query: Query, sort: str | None, *, by_meaning: bool) -> Found:
        rows = self.rows(visible, query, sort, by_meaning=by_meaning)
        if not query.text:
            return Found(rows, by_meaning, len(rows), None)
        matches = self.matches(visible.dataset, query.text, by_meaning=by_meaning)
        own = rows[matches.is_id[rows]].tolist()
        with_words = int(matches.has_words[rows].sum())
        return Found(rows, by_meaning, with_words, own[0] if len(own) == 1 else None)

    def matches(self, dataset: Dataset, text: str, *, by_meaning: bool) -> words.Matches:
        if (searcher := self._searcher) is None or searcher.dataset is not dataset:
            searcher = self._searcher = _Searcher(dataset)
        return searcher.matches(text, self._meaning if by_meaning else None)


class _Searcher:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self._text = dataset, words.searched_text(dataset)
        self._searches: dict[tuple[str, bool], words.Matches] = {}

    def matches(self, text: str, meaning: Meaning | None) -> words.Matches:
        key = text, meaning is not None
        if (matches := self._searches.get(key)) is None:
            cosines = meaning.fits(self.dataset, [text.replace('"', "")]) if meaning else []
            matches = words.by_text(self._text, [one[:, 0] for one in cosines], text)
            self._searches = dict([*self._searches.items(), (key, matches)][-_REMEMBERED:])
        return matches


def _after_merges(condition: Condition, visible: Visible) -> Condition:
    if condition.field != CLASS or condition.values is None:
        return condition
    heirs = dict(visible.labels.classes.merges())
    return replace(condition, values=tuple(heirs.get(one, one) for one in condition.values))


def column_of(
    visible: Visible, field: str, *, by_name: bool = False, tag: int | None = None
) -> pa.Array:
    """With a ``tag``, the probability is that of the tag, and not of the whole label."""
    dataset = visible.dataset
    if (column := own_column(dataset, field)) is not None:
        return column
    cells = dataset.texts if field == "@text" else dataset.ids
    if field in ("@id", "id", "@text") and cells:
        return typed(pa.array(cells)) if by_name else pa.array(cells)
    if field in (DUE, NEXT):
        is_due = np.zeros(len(dataset), int)
        is_due[visible.left_to_check if field == DUE else visible.next_to_check] = 1
        return pa.array(["no", "yes"]).take(is_due)
    if (column := tag_fields.column(visible, field, tag)) is not None:
        return column
    labels, scores = visible.labels, visible.snapshot.row_scores if visible.snapshot else None
    human = labels.evidence.has_answer
    assigned = np.where(human, labels.of_row, scores.predicted) if scores else labels.of_row
    reached = scores.reached if scores and labels.tags else assigned >= 0
    if field == CLASS and by_name:
        return _names(visible, assigned)
    if field == CLASS:
        return pa.array(assigned)
    if field == SOURCE:
        return pa.array(labels.evidence.origins(reached), pa.string())
    if field == PROBABILITY:
        confidence = np.where(labels.evidence.is_answered, 1.0, scores.confidence if scores else 0)
        return pa.array(confidence, mask=~(human | reached))
    if field == AUTHOR:
        authors = np.full(len(dataset), None)
        entries = map(labels.entry_of, np.flatnonzero(human).tolist())
        authors[human] = [entry and entry.origin.author for entry in entries]
        return pa.array(authors, pa.string())
    for source in labels.evidence.weak:
        if field == SAID + source.name:
            return _names(visible, source.classes)
        if field == DISPUTED + source.name:
            return pa.array(["no", "yes"]).take(visible.disputed(source).astype(int))
    if field.startswith((SAID, DISPUTED)):
        raise InputError(f"There are no weak labels named {field.partition(':')[2]!r}.")
    known = listed([*dataset.shown, "label", "source", "author", "probability"], 20)
    raise InputError(f"There is no column {field!r} to filter by. There are {known}.")


def _names(visible: Visible, class_ids: Array) -> pa.Array:
    classes = visible.labels.classes
    names = pa.array([*map(classes.names.get, range(classes.next_id))], pa.string())
    return names.take(pa.array(class_ids, mask=class_ids < 0))


def choices(visible: Visible, field: str) -> Choices:
    """A column's commonest values, or its bounds."""
    if (counts := tag_fields.counts(visible, field)) is not None:
        return {"values": counts}
    column = column_of(visible, field).filter(visible.shows(np.arange(len(visible.dataset))))
    if field == CLASS:
        return {"values": _commonest(column, len(column))}
    if _is_measure(column):
        low, high = pc.min_max(column).as_py().values()
        return {"low": cell_text(low), "high": cell_text(high)}
    return {"values": _commonest(column, _MOST_VALUES)}


def colours(visible: Visible, field: str) -> Colours:
    column = column_of(visible, field)
    if field == CLASS or not _is_measure(column):
        legend = [value for value, _ in _commonest(column, _COLOURS)]
        places = pc.index_in(strings_of(column), pa.array(legend, pa.large_string()))
        return {"legend": legend, "places": places.fill_null(-1).to_pylist(), "isOrdered": False}
    ranked = column.drop_null().sort()
    edges = ranked.take(np.linspace(0, len(ranked) - 1, _BANDS + 1).astype(int)[:-1]).unique()
    bands = np.full(len(column), -1)
    for edge in edges:
        bands += pc.greater_equal(column, edge).fill_null(False).to_numpy(zero_copy_only=False)
    snapshot = visible.snapshot
    style = ".1%" if field == PROBABILITY and snapshot and snapshot.scores.is_calibrated else ".4g"
    legend = [
        f"from {edge:{style}}" if isinstance(edge, float) else f"from {edge}"
        for edge in edges.to_pylist()
    ]
    return {"legend": legend, "places": bands.tolist(), "isOrdered": True}


def _is_measure(column: pa.Array) -> bool:
    return (is_number(column) or pa.types.is_temporal(column.type)) and len(
        column.unique()
    ) > _COLOURS


def _commonest(column: pa.Array, most: int) -> list[tuple[str, int]]:
    counts = column.value_counts()
    top = counts.take(pc.array_sort_indices(counts.field("counts"), "descending")[:most])
    return list(
        zip(
            strings_of(top.field("values")).to_pylist(),
            top.field("counts").to_pylist(),
            strict=True,
        )
    )
