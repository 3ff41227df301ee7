"""The rows that fit a query, in order."""

import threading
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.quality.audits import hidden_rows
from jgcviz.core.quality.report import latest_report
from jgcviz.core.search import search
from jgcviz.core.search.query import AUTHOR, CLASS, DUE, PROBABILITY, SOURCE, Condition, Query
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.cells import cell_text, listed, strings_of
from jgcviz.datasets.portions import photos_wait
from jgcviz.errors import InputError
from jgcviz.typed_columns import is_number, is_text, typed

_REMEMBERED = 16  # searches
_MOST_VALUES = 200
_COLOURS, _BANDS = 10, 6


class Finder:
    def __init__(self, workspace: Workspace, *, is_blind: bool = True) -> None:
        """A blind one leaves out the samples of an open audit."""
        self._is_blind = is_blind
        self._workspace, self._dataset = workspace, workspace.dataset
        self._searches: dict[str, Array] = {}
        self._searching = threading.Lock()

    def rows(
        self,
        query: Query,
        snapshot: Snapshot | None,
        sort: str | None = None,
        most: int | None = None,
        *,
        by_meaning: bool = True,
    ) -> Array:
        """Best first, or by the field that ``sort`` names; with a minus before it, falling."""
        scores = np.zeros(len(self._dataset))
        for condition in query.where:
            scores[~_meets(self.column(condition.field, snapshot), condition)] = np.nan
        if self._is_blind:
            scores[hidden_rows(self._workspace.book)] = np.nan
        if photos_wait(self._dataset):  # they have no picture to show yet
            scores[self._dataset.waiting] = np.nan
        if query.text:
            text = query.text
            scores += self._searched(text) if by_meaning else search.by_text(self._text, None, text)
        if query.like and snapshot:
            scores = search.by_likeness(snapshot, query.like, ~np.isnan(scores), most)
        rows = np.flatnonzero(~np.isnan(scores))
        if sort:
            field, order = sort[1:], "descending" if sort[0] == "-" else "ascending"
            keys = self.column(field, snapshot, by_name=True).take(rows)
            return np.asarray(rows[pc.array_sort_indices(keys, order).to_numpy()][:most])
        return rows[np.argsort(-scores[rows], kind="stable")][:most]

    def column(self, field: str, snapshot: Snapshot | None, *, by_name: bool = False) -> pa.Array:
        dataset, book = self._dataset, self._workspace.book
        if field in dataset.shown:
            column = dataset.columns[field]
            return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
        if field in ("@id", "id", "@text") and (
            cells := dataset.texts if field == "@text" else dataset.ids
        ):
            return typed(pa.array(cells)) if by_name else pa.array(cells)
        if field == DUE:
            is_due, report = np.zeros(len(dataset), int), latest_report(book, snapshot)
            is_due[report.due if report else []] = 1
            return pa.array(["no", "yes"]).take(is_due)
        given, scores = book.labels.of_row, snapshot.row_scores if snapshot else None
        human = given != UNLABELED
        assigned = np.where(human, given, scores.predicted) if scores else given
        if self._is_blind:
            assigned = assigned.copy()
            assigned[hidden_rows(book)] = UNLABELED
        if field == CLASS:
            names = [*map(book.labels.classes.names.get, range(book.labels.classes.next_id))]
            return (
                pa.array(names, pa.string()).take(pa.array(assigned, mask=assigned < 0))
                if by_name
                else pa.array(assigned)
            )
        if field == SOURCE:
            return pa.array(["none", "model", "human"]).take(human.astype(int) + (assigned >= 0))
        if field == PROBABILITY:
            return pa.array(
                np.where(human, 1.0, scores.confidence if scores else 0), mask=assigned < 0
            )
        if field == AUTHOR:
            authors = np.full(len(dataset), None)
            with book.lock:
                votes = map(book.ledger.deciding_vote, np.flatnonzero(human).tolist())
                authors[human] = [vote and vote.entry.origin.author for vote in votes]
            return pa.array(authors, pa.string())
        known = listed([*dataset.shown, "label", "source", "author", "probability"], 20)
        raise InputError(f"There is no column {field!r} to filter by. There are {known}.")

    def choices(self, field: str) -> dict[str, Any]:
        """A column's commonest values, or its bounds."""
        column = self.column(field, self._workspace.model.snapshot)
        if _is_measure(column):
            low, high = pc.min_max(column).as_py().values()
            return {"low": cell_text(low), "high": cell_text(high)}
        return {"values": _commonest(column, _MOST_VALUES)}

    def colours(self, field: str) -> dict[str, Any]:
        """Each row's place in a legend, or -1."""
        column = self.column(field, self._workspace.model.snapshot)
        if not _is_measure(column):
            legend = [value for value, _ in _commonest(column, _COLOURS)]
            places = pc.index_in(strings_of(column), pa.array(legend, pa.large_string()))
            return {
                "legend": legend,
                "places": places.fill_null(-1).to_pylist(),
                "isOrdered": False,
            }
        ranked = column.drop_null().sort()
        edges = ranked.take(np.linspace(0, len(ranked) - 1, _BANDS + 1).astype(int)[:-1]).unique()
        places = sum(
            pc.greater_equal(column, edge)
            .fill_null(False)
            .to_numpy(zero_copy_only=False)
            .astype(int)
            for edge in edges
        )
        legend = [
            f"from {edge:.4g}" if isinstance(edge, float) else f"from {edge}"
            for edge in edges.to_pylist()
        ]
        return {"legend": legend, "places": (np.asarray(places) - 1).tolist(), "isOrdered": True}

    def _searched(self, text: str) -> Array:
        with self._searching:  # the list and the queue ask at the same moment
            if (scores := self._searches.get(text)) is None:
                scores = search.by_text(self._text, self._workspace.model.meaning, text)
                self._searches = dict([*self._searches.items(), (text, scores)][-_REMEMBERED:])
        return scores

    @cached_property
    def _text(self) -> pa.Array:
        return search.searched_text(self._dataset)


def _meets(column: pa.Array, condition: Condition) -> Array:
    def as_cells(values: list[Any]) -> pa.Array:
        if is_text(column):
            return pa.array([*map(cell_text, values)], column.type)
        return pa.array([cell_text(one) if isinstance(one, str) else one for one in values]).cast(
            column.type
        )

    try:
        column = column.cast(pa.float64(), safe=False) if is_number(column) else column
        if condition.values is None:
            fits = pc.is_valid(column)
            for bound, test in (condition.low, pc.greater_equal), (condition.high, pc.less_equal):
                fits = (
                    fits
                    if bound in (None, "")
                    else pc.and_(fits, test(column, as_cells([bound])[0]))
                )
        else:
            filled = [value for value in condition.values if value not in (None, "")]
            fits = pc.is_in(column, as_cells(filled))
            if len(filled) < len(condition.values):
                fits = pc.or_(fits, pc.equal(strings_of(column), ""))
    except (pa.ArrowException, OverflowError) as error:
        asked = condition.values or (condition.low, condition.high)
        raise InputError(
            f"{condition.field!r} holds {column.type}, which {asked!r} does not fit."
        ) from error
    return np.asarray(fits.fill_null(False).to_numpy(zero_copy_only=False))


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
