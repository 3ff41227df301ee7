"""What the Graph page shows for one snapshot and one round."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from dash import html

from jgcviz.arrays import Array, Sparse, sample_rows
from jgcviz.evaluation.graph_measures import GraphFigures, class_summary
from jgcviz.service.graph_excerpt import MOST, Excerpt, Reference
from jgcviz.service.snapshot import Snapshot
from jgcviz.service.view_graphs import ViewGraph, view_graphs
from jgcviz.service.workspace import Workspace
from jgcviz.web.figures.heatmap import CHANGE, IDEAL, WEIGHTS, Axis, Panel, shared_top
from jgcviz.web.figures.theme import as_text, colour_of

_MOST_VIEWS = 16
_SUMMARISED_NODES = 3000  # for a single view's graph, which is not stored


@dataclass(frozen=True)
class Content:
    workspace: Workspace
    snapshot: Snapshot
    round: int

    @cached_property
    def reference(self) -> Reference:
        return Reference.of(self.workspace, self.snapshot)

    @property
    def graphs(self) -> tuple[Sparse, Sparse]:
        graphs = self.snapshot.fit.learned.graphs
        return graphs[0], graphs[self.round]

    @property
    def is_final(self) -> bool:
        return self.round == len(self.snapshot.fit.learned.graphs) - 1

    def sample_panels(self, excerpt: Excerpt, by_view: bool) -> list[Panel]:
        if by_view:
            views = self._views(excerpt.nodes)
            return _view_panels(
                views, [v.edges[:, excerpt.nodes].toarray() for v in views], "weight"
            )
        initial, later = map(excerpt.cut, self.graphs)
        return self._four(initial, later, excerpt.ideal(), "weight")

    def class_panels(self, by_view: bool) -> tuple[list[Panel], Axis]:
        groups, axis = self._groups()
        count = len(axis.ids)
        if by_view:
            nodes = sample_rows(len(groups), _SUMMARISED_NODES)
            views = self._views(nodes)
            shares = [class_summary(view.edges, groups[nodes], groups, count) for view in views]
            return _view_panels(views, shares, "share"), axis
        initial, later = (class_summary(graph, groups, groups, count) for graph in self.graphs)
        return self._four(initial, later, np.eye(count, dtype=np.float32), "share"), axis

    def figures(self) -> list[html.Table | html.P]:
        classes = self.reference.classes
        columns = [
            *(GraphFigures.of(g, classes) for g in self.graphs),
            GraphFigures.of_ideal(classes),
        ]
        rows = {
            "Within classes*": [_percent(one.within) for one in columns],
            "Distance to ideal*": [_percent(one.distance) for one in columns],
            "Components": [f"{one.components:,}" for one in columns],
            **{
                f"{name} degree": [f"{one.degrees[at]:,}" for one in columns]
                for at, name in enumerate(["Least", "Median", "Most"])
            },
        }
        header = ["", "Initial", "Final" if self.is_final else f"Round {self.round}", "Ideal*"]
        body = [html.Tr([html.Td(cell) for cell in [name, *cells]]) for name, cells in rows.items()]
        basis = "the ground truth" if self.reference.is_truth else "labels and predictions"
        return [
            html.Table(html.Tbody([html.Tr([html.Th(cell) for cell in header]), *body])),
            html.P(f"Of the whole graph. *Rests on {basis}.", className="hint"),
        ]

    def _four(self, initial: Array, later: Array, ideal: Array, measure: str) -> list[Panel]:
        limits, change = (0, shared_top(initial, later)), later - initial
        reach = shared_top(np.abs(change))
        name = "Final S" if self.is_final else f"S after round {self.round}"
        return [
            Panel(initial, WEIGHTS, limits, "Initial S", measure),
            Panel(later, WEIGHTS, limits, name, measure),
            Panel(ideal, IDEAL, (0, 1), f"Ideal S, from {self.reference.source}", measure),
            Panel(change, CHANGE, (-reach, reach), "What changed: gained in blue", "change"),
        ]

    def _views(self, nodes: Array) -> list[ViewGraph]:
        return view_graphs(self.workspace.dataset, self.snapshot, nodes)[:_MOST_VIEWS]

    def _groups(self) -> tuple[Array, Axis]:
        """Each node's place among the classes. Of too many, the smallest share the last place."""
        reference = self.reference
        found, first, sizes = np.unique(reference.classes, return_index=True, return_counts=True)
        largest = first[np.argsort(-sizes, kind="stable")[:MOST]]
        shown = reference.classes[reference.ordered(largest)].tolist()
        place = {class_id: at for at, class_id in enumerate(shown)}
        places = np.array([place.get(class_id, len(shown)) for class_id in found.tolist()])
        rest = len(found) > len(shown)
        names = [*map(reference.name, shown), *["all other classes"] * rest]
        colours = [*map(colour_of, map(reference.colour, shown)), *[colour_of(None)] * rest]
        axis = Axis([None] * len(names), names, colours)
        return places[np.searchsorted(found, reference.classes)], axis


def _view_panels(views: list[ViewGraph], cells: list[Array], measure: str) -> list[Panel]:
    limits = 0, shared_top(*cells)
    return [
        Panel(
            weights, WEIGHTS, limits, f"{as_text(view.name, 18)}, weight {view.weight:.0%}", measure
        )
        for view, weights in zip(views, cells, strict=True)
    ]


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
