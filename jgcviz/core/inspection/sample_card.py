"""Everything that the page says about one sample."""

from collections import ChainMap
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from jgcviz.arrays import dense
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.visibility import Visible
from jgcviz.datasets.cells import cell_text
from jgcviz.evidence import WeakLabels
from jgcviz.schema import Dataset, ViewKind
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.tags.scores import TagScores
from jgcviz.store.ledger import Labels
from jgcviz.tags import GIVEN
from jgcviz.written import values_of

_NEAREST = 4
_MOST_CELLS = 24
_LONGEST_TEXT, _LONGEST_CELL = 4000, 300


@dataclass(frozen=True)
class Neighbour:
    row: int
    label: int


@dataclass(frozen=True)
class WeakLabel:
    source: str
    label: int
    confidence: float | None


@dataclass(frozen=True)
class Preview:
    """The sample alone, with nothing that a person or the model has said about it."""

    row: int
    id: str
    text: str | None
    cells: list[tuple[str, str]]  # the columns that are not features, or else a few features
    is_cut: bool  # the text
    title: str | None  # the first of several text columns; the text begins with it


@dataclass(frozen=True)
class SampleCard:
    row: int
    label: int | None = None
    author: str | None = None
    predicted: int | None = None
    runner_up: int | None = None
    shares: tuple[tuple[int, float], ...] = ()
    calibrated: bool = False  # whether the shares are probabilities
    nearest: tuple[Neighbour, ...] = ()
    conflicts: tuple[Neighbour, ...] = ()  # identical samples that were given other classes
    imported: bool = False  # whether its label came with the data, and is not checked
    said: tuple[WeakLabel, ...] = ()
    tags: tuple[int, ...] = ()  # that it has, by an answer or else by the model
    answered: tuple[int, ...] = ()  # the tags that were given or denied
    annotated: bool = False  # whether its label is an annotator's


def preview(dataset: Dataset, row: int, *, whole: bool = False) -> Preview:
    text = dataset.texts[row] if dataset.texts else None
    is_cut = not whole and len(text or "") > _LONGEST_TEXT
    return Preview(
        row,
        dataset.ids[row],
        text[:_LONGEST_TEXT] if text and is_cut else text,
        _cells(dataset, row),
        is_cut,
        _title(dataset, row),
    )


def _title(dataset: Dataset, row: int) -> str | None:
    own, names = ChainMap(dataset.written, dataset.columns), dataset.text_columns
    if len(names) < 2 or not dataset.texts or names[0] not in own:
        return None
    cell = cell_text(values_of(own[names[0]][row : row + 1])[0])
    is_title = cell.strip() and len(cell) <= _LONGEST_TEXT and dataset.texts[row].startswith(cell)
    return cell if is_title else None


def sample_card(visible: Visible, row: int) -> SampleCard:
    labels, snapshot = visible.labels, visible.snapshot
    said = (label for one in labels.evidence.weak for label in _weak_labels(one, row, labels))
    card = SampleCard(row, imported=bool(labels.evidence.is_imported[row]), said=tuple(said))
    if entry := labels.entry_of(row):
        card, decisions = replace(card, author=entry.origin.author), labels.decisions(row)
        card = replace(card, annotated=bool(labels.annotated[row]))
        if labels.tags:
            given = tuple(tag for tag, cell in decisions.items() if cell == GIVEN)
            card = replace(card, tags=given, answered=tuple(decisions))
        else:
            card = replace(card, label=int(labels.of_row[row]))
    if snapshot is None or not visible.shows(row):
        return card
    if snapshot.node_of[row] < 0:
        is_known = snapshot.fit.node_set.fixed.is_attached
        return _with_scores(card, snapshot.row_scores, row) if is_known else card
    return _with_model(card, snapshot, int(snapshot.node_of[row]))


def _weak_labels(source: WeakLabels, row: int, labels: Labels) -> list[WeakLabel]:
    if (said := int(source.classes[row])) < 0:
        return []
    confidence = np.nan if source.confidence is None else float(source.confidence[row])
    ids = [said] if source.sets is None else compress(labels.classes.living, source.sets[said])
    return [
        WeakLabel(source.name, one, None if np.isnan(confidence) else confidence) for one in ids
    ]


def _with_model(card: SampleCard, snapshot: Snapshot, node: int) -> SampleCard:
    scores, geometry = snapshot.scores, snapshot.geometry
    labeled = snapshot.evidence.samples
    labeled = labeled[labeled != node]
    distances = ((geometry.points[labeled] - geometry.points[node]) ** 2).sum(axis=1)
    copies = labeled[geometry.original[labeled] == geometry.original[node]]
    conflicts = (
        copies[snapshot.given[copies] != snapshot.given[node]] if snapshot.human[node] else []
    )

    def neighbours(nodes: list[int]) -> tuple[Neighbour, ...]:
        rows, given = snapshot.rows, snapshot.assigned
        return tuple(Neighbour(int(rows[at]), int(given[at])) for at in nodes[:_NEAREST])

    card = replace(
        card,
        nearest=neighbours(labeled[np.argsort(distances, kind="stable")].tolist()),
        conflicts=neighbours(list(conflicts)),
    )
    return _with_scores(card, scores, node)


def _with_scores(card: SampleCard, scores: Scores, node: int) -> SampleCard:
    if not scores.reached[node]:
        return card
    own = scores.of_rows(np.array([node]))
    shares = own.shares()[0].astype(float).round(4)
    if isinstance(own, TagScores):  # the card's answers may be newer than the scores
        likely = (tag for tag in own.classes[own.has_tag[0]].tolist() if tag not in card.answered)
        card = replace(card, tags=(*card.tags, *likely))
    return replace(
        card,
        predicted=int(scores.predicted[node]),
        runner_up=int(own.runner_up[0]) if len(scores.classes) > 1 else None,
        shares=tuple(zip(scores.classes.tolist(), shares.tolist(), strict=True)),
        calibrated=scores.is_calibrated,
    )


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]}…"


def _cells(dataset: Dataset, row: int) -> list[tuple[str, str]]:
    own, names = ChainMap(dataset.written, dataset.columns), dataset.shown[: 4 * _MOST_CELLS]
    cells = [
        (name, _shortened(cell_text(values_of(own[name][row : row + 1])[0]))) for name in names
    ]
    if dataset.pictures is not None or dataset.texts:
        return [cell for cell in cells if cell[1]]
    for view in dataset.views:
        if view.present is not None and not view.present[row]:
            cells.append((view.name, "missing"))
            continue
        values = dense(view.values[[row]])[0]
        kept = np.arange(len(values))
        if view.columns and view.kind in (ViewKind.TABLE, ViewKind.SIDE):  # each is shown once
            kept = kept[[dataset.source_column(one) not in dataset.columns for one in view.columns]]
        room = max(2, _MOST_CELLS // len(dataset.views))
        # Of a wide view, the largest values say more than the first ones.
        shown = kept if len(kept) <= room else kept[np.argsort(-np.abs(values[kept] * 1.0))[:room]]
        for column in shown:
            name = view.columns[column] if view.columns else f"{view.name}[{column}]"
            cells.append((name, "" if np.isnan(values[column]) else f"{values[column]:.5g}"))
    return cells[: 4 * _MOST_CELLS]
