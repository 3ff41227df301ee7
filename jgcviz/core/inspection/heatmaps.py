"""The numbers behind the heatmaps, and the figures of whole graphs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from jgcviz.arrays import Array, Sparse, sample_rows
from jgcviz.core.inspection import graph_excerpt as excerpts
from jgcviz.core.inspection.changes import Changes, changes
from jgcviz.core.inspection.graph_excerpt import Reference
from jgcviz.core.inspection.view_graphs import view_graphs
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.visibility import Visible
from jgcviz.evaluation.graph_measures import (
    GraphFigures,
    class_summary,
    ideal_graph,
    within_class_share,
)
from jgcviz.schema import Dataset

_MOST_VIEWS = 16
_SUMMARISED_NODES = 3000  # for a single view's graph, which is not stored


class Show(StrEnum):
    CHANGE = "Where the graph changed most"
    BORDERS = "Borders and the last label"
    FIRST = "The first 100, by class"
    CLASSES = "Some classes"
    SELECTION = "The map’s selection"  # noqa: RUF001
    NEIGHBOURHOOD = "One sample’s neighbourhood"  # noqa: RUF001
    SUMMARY = "Whole graph, class by class"


@dataclass(frozen=True)
class Side:
    """The places along both sides of a heatmap, ordered by class: samples, or whole classes."""

    names: list[str]
    colours: list[int | None]
    rows: list[int] | None = None
    ids: list[str] | None = None
    marked: int | None = None  # the last label, or the sample that was asked for
    blocks: list[int] | None = None  # the model's classes, where they give the order


@dataclass(frozen=True)
class Heatmaps:
    side: Side
    basis: str  # of the ideal graph
    round: int | None  # None for the last
    graphs: list[Array]  # the initial, later and ideal S; or else one for each view
    views: list[tuple[str, float]]
    within: list[float | None]  # the whole graphs' weight within the true classes, if known
    notes: tuple[str, ...] = ()  # what is left out, marked or not found
    is_overlap: bool = False  # whether the ideal S is the overlap of tags


def heatmaps(
    visible: Visible,
    snapshot: Snapshot,
    show: str = Show.BORDERS,
    round_: int | None = None,
    by_view: bool = False,
    classes: Sequence[int] = (),
    rows: Sequence[int] = (),
    sample: str | None = None,
    selected: int = 0,
) -> Heatmaps:
    """``rows`` stand for so many ``selected`` ones."""
    notes = []
    reference, (graphs, round_) = Reference.of(visible, snapshot), _rounds(snapshot, round_)
    cut: Callable[[Sparse, Array], Array]
    if show == Show.SUMMARY:
        groups, side = _by_class(reference)
        every, nodes = np.arange(len(groups)), sample_rows(len(groups), _SUMMARISED_NODES)
        ideal = np.eye(len(side.names), dtype=np.float32)
        if reference.has_tag is not None:
            members, pairs = ideal[groups[nodes]], ideal_graph(reference.has_tag[nodes])
            ideal = members.T @ pairs @ members
            ideal /= np.maximum(ideal.sum(axis=1, keepdims=True), 1e-30)

        def cut(edges: Sparse, sources: Array) -> Array:
            return class_summary(edges, groups[sources], groups, len(ideal))
    else:
        if sample and show == Show.NEIGHBOURHOOD:
            rows = _rows_with_id(visible.dataset, sample)
            notes += [f"Not found: no sample has the id {sample[:60]!r}."] * (not rows)
        known_rows = [row for row in rows if 0 <= row < len(visible.dataset)]
        chosen = snapshot.nodes_of(known_rows)
        is_shown = visible.shows(snapshot.rows)
        chosen = chosen[is_shown[chosen]]
        every = nodes = _nodes(snapshot, reference, show, classes, chosen, is_shown)
        focus = chosen[:1] if show == Show.NEIGHBOURHOOD else None
        side = _by_sample(visible, snapshot, reference, nodes, focus)
        if show == Show.CHANGE:
            side = replace(side, blocks=snapshot.assigned[nodes].tolist())
            if reference.is_truth and len(nodes):
                notes.append("The boxes are the model's classes; the truth chose nothing here.")
        ideal = ideal_graph(reference.ideal[nodes])
        if show == Show.FIRST:
            notes += _classes_left_out(reference, nodes)
        any_hidden = not visible.shows(known_rows).all()
        notes += _remarks(show, side, max(selected, len(rows)), len(classes), any_hidden)

        def cut(edges: Sparse, sources: Array) -> Array:
            return np.asarray(edges[:, sources].toarray(), np.float32)

    # Against its own predictions, a model that is half wrong would score nearly 100%.
    within = [within_class_share(graph, reference.ideal) for graph in graphs if reference.is_truth]
    found = Heatmaps(side, reference.source, round_, [], [], within, is_overlap=bool(snapshot.tags))
    if not by_view or len(nodes) == 0:
        cells = [*(cut(graph[every], every) for graph in graphs), ideal]
        return replace(found, graphs=cells, notes=tuple(notes))
    views = view_graphs(snapshot, nodes)
    if len(views) > _MOST_VIEWS:
        notes.append(f"Only the {_MOST_VIEWS} heaviest of {len(views)} views are shown.")
        views = sorted(views, key=lambda view: -view.weight)[:_MOST_VIEWS]
    names, cells = [(one.name, one.weight) for one in views], [cut(v.edges, nodes) for v in views]
    return replace(found, graphs=cells, views=names, notes=tuple(notes))


def _rows_with_id(dataset: Dataset, typed: str) -> list[int]:
    """As written or, as the search finds it, in any case."""
    exact = [dataset.row_of[one] for one in (typed, typed.strip()) if one in dataset.row_of]
    folded = typed.strip().lower()
    return exact[:1] or [row for row, one in enumerate(dataset.ids) if one.lower() == folded][:1]


def _classes_left_out(reference: Reference, nodes: Array) -> list[str]:
    shown, every = (
        len(np.unique(ids[ids >= 0])) for ids in (reference.classes[nodes], reference.classes)
    )
    if shown == every:
        return []
    return [f"They are of the first {shown} of {every} classes; “{Show.CLASSES}” shows others."]


def _remarks(show: str, side: Side, selected: int, classes: int, any_hidden: bool) -> list[str]:
    count, notes = len(side.names), []
    if show == Show.NEIGHBOURHOOD and selected and not count:
        notes.append(
            "That sample is hidden until its audit or second opinion is answered."
            if any_hidden
            else "That sample has no edges to show: it is empty or outside the graph."
        )
    if show == Show.SELECTION and 0 < count < selected:
        notes.append(f"Only {count} of the {selected:,} selected samples are shown.")
    if show == Show.CLASSES and classes > excerpts.SIZE:
        notes.append(f"Only the first {excerpts.SIZE} of the {classes:,} classes are shown.")
    if side.marked is not None and side.ids:
        which = "sample" if show == Show.NEIGHBOURHOOD else "the last label,"
        notes.append(f"▸ marks {which} {side.ids[side.marked][:60]}.")
    return notes


@dataclass(frozen=True)
class Rounds:
    objective: Sequence[float]
    last: int
    shown: int
    note: str
    figures: list[GraphFigures]  # of the initial, shown and ideal graphs
    is_truth: bool
    classes: dict[int, str]
    changes: Changes | None


def rounds(visible: Visible, snapshot: Snapshot, round_: int | None, *, whole: bool) -> Rounds:
    """Unless ``whole``, without the figures and the changes."""
    reference, (graphs, round_) = Reference.of(visible, snapshot), _rounds(snapshot, round_)
    learned, method = snapshot.fit.learned, snapshot.fit.choice.method
    last, note = len(learned.graphs) - 1, "The slider picks the round that is shown."
    if snapshot.tags:
        note = "S follows the tags in one round."
    elif "max_iter" not in method.words():
        note = "This model keeps its graph as it is."
    elif last == 0:
        note = "The graph is learned once two classes have labels."
    elif getattr(method, "feedback", 0) or getattr(method, "learn_metric", False):
        note = "The extensions add to the paper's objective, so it need not fall."
    figures, changed = [], None
    if whole:
        figures = [GraphFigures.of(graph, reference.ideal) for graph in graphs]
        figures.append(GraphFigures.of_ideal(reference.ideal))
        changed = changes(visible, snapshot, graphs[0], graphs[1])
    shown, names = last if round_ is None else round_, snapshot.labels.classes.names
    return Rounds(learned.objective, last, shown, note, figures, reference.is_truth, names, changed)


def _rounds(snapshot: Snapshot, round_: int | None) -> tuple[list[Sparse], int | None]:
    graphs = snapshot.fit.learned.graphs
    if round_ is None or not 0 <= round_ < len(graphs) - 1:
        return [graphs[0], graphs[-1]], None
    return [graphs[0], graphs[int(round_)]], int(round_)


def _nodes(
    snapshot: Snapshot,
    reference: Reference,
    show: str,
    classes: Sequence[int],
    chosen: Array,
    is_shown: Array,
) -> Array:
    match show:
        case Show.CHANGE:
            return excerpts.most_changed(snapshot, is_shown)
        case Show.FIRST:
            nodes = excerpts.first_by_class(reference)
        case Show.CLASSES:
            nodes = excerpts.of_classes(snapshot, reference, classes)
        case Show.SELECTION:
            nodes = chosen[: excerpts.MOST]
        case Show.NEIGHBOURHOOD:
            nodes = excerpts.around(snapshot, chosen)
        case _:
            nodes = excerpts.at_borders(snapshot)
    return reference.ordered(nodes[is_shown[nodes]])


def _by_sample(
    visible: Visible,
    snapshot: Snapshot,
    reference: Reference,
    nodes: Array,
    focus: Array | None,
) -> Side:
    rows, classes = snapshot.rows[nodes].tolist(), reference.classes[nodes].tolist()
    ids = [visible.dataset.ids[row] for row in rows]
    wanted = [snapshot.labels.last_row] if focus is None else snapshot.rows[focus].tolist()
    marked = next((rows.index(row) for row in wanted if row in rows), None)
    return Side(
        [*map(reference.name, classes)], [*map(reference.colour, classes)], rows, ids, marked
    )


def _by_class(reference: Reference) -> tuple[Array, Side]:
    """Each node's place among the classes. Of too many, the smallest share the last place."""
    found, first, sizes = np.unique(reference.classes, return_index=True, return_counts=True)
    largest = first[np.argsort(-sizes, kind="stable")[: excerpts.MOST]]
    shown = reference.classes[reference.ordered(largest)].tolist()
    place = {class_id: at for at, class_id in enumerate(shown)}
    places = np.array([place.get(class_id, len(shown)) for class_id in found.tolist()])
    rest = len(found) > len(shown)
    names = [*map(reference.name, shown), *["all other classes"] * rest]
    side = Side(names, [*map(reference.colour, shown), *[None] * rest])
    return places[np.searchsorted(found, reference.classes)], side
