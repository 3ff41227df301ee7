"""Why a sample has its label."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.inspection.view_graphs import ViewGraph, view_graphs
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.search.telling_passage import telling_passage
from jgcviz.core.search.traits import traits_of_sample
from jgcviz.core.visibility import Visible
from jgcviz.graph.laplacian import symmetric
from jgcviz.solvers.tags.model import TagModel

_MOST_EDGES = 40
_MOST_LABELS = 5


@dataclass(frozen=True)
class Link:
    row: int
    label: int
    share: float


@dataclass(frozen=True)
class ViewOpinion:
    name: str
    agreement: float  # the share of its own neighbours that have the sample's class
    favours: int


@dataclass(frozen=True)
class Reasons:
    """An `Explanation` by ids and names."""

    label: str | None
    neighbours: pd.DataFrame  # id, label, share
    labels: pd.DataFrame  # the same
    views: pd.DataFrame  # view, agreement, favours
    traits: pd.DataFrame  # trait, share
    passage: str | None = None


@dataclass(frozen=True)
class Explanation:
    row: int
    label: int
    neighbours: list[Link]
    views: list[ViewOpinion]
    labels: list[Link]  # the human labels that lift its scores most
    traits: list[tuple[str, float]]  # a word or value, and its class's share among samples with it
    passage: str | None = None  # of a text of several, the one that counted most for its class

    def by_name(self, ids: list[str], names: dict[int, str]) -> Reasons:
        def table(links: list[Link]) -> pd.DataFrame:
            rows = [(ids[one.row], names.get(one.label), one.share) for one in links]
            return pd.DataFrame(rows, columns=["id", "label", "share"])

        rows = [(one.name, one.agreement, names.get(one.favours)) for one in self.views]
        views = pd.DataFrame(rows, columns=["view", "agreement", "favours"])
        return Reasons(
            names.get(self.label),
            table(self.neighbours),
            table(self.labels),
            views,
            pd.DataFrame(self.traits, columns=["trait", "share"]),
            self.passage,
        )


def explain(visible: Visible, row: int) -> Explanation | None:
    dataset, snapshot = visible.dataset, visible.snapshot
    if snapshot is None or not visible.shows(row) or (node := int(snapshot.node_of[row])) < 0:
        return None
    edges = symmetric(snapshot.fit.learned.affinity)[[node]]
    graphs = view_graphs(snapshot, np.array([node]))
    classes, label = snapshot.assigned, int(snapshot.assigned[node])
    # Labels have no part in a class that has only a name.
    labeled = np.flatnonzero(snapshot.human & (label in snapshot.own.classes))
    if (tags := snapshot.tags) and label != UNLABELED:  # it explains the strongest tag
        classes = np.where(tags.has_tag[:, tags.classes == label][:, 0], label, classes)
        labeled = np.flatnonzero(snapshot.evidence.has_answer & (classes == label))
    neighbours = _links(snapshot.rows, classes, edges.indices, edges.data, _MOST_EDGES)
    influence = label_influence(snapshot, node)[labeled]
    return Explanation(
        row=row,
        label=label,
        neighbours=[one for one in neighbours if visible.shows(one.row)],
        views=[_opinion(graph, classes, node) for graph in graphs if graph.edges.nnz],
        labels=_links(snapshot.rows, classes, labeled, influence, _MOST_LABELS),
        traits=traits_of_sample(dataset, snapshot.rows, classes, node) if label >= 0 else [],
        passage=telling_passage(snapshot, classes, node) if label >= 0 else None,
    )


def label_influence(snapshot: Snapshot, node: int) -> Array:
    """What each node's label adds to this node's score for that label's class.

    A member's scores are ``(e - w)' A^-1 U Y``, with ``w`` its centring weights. A is symmetric, so
    one solve gives every label's part. Members with no linear system have none.
    """
    parts, learned = np.zeros(len(snapshot.given)), snapshot.fit.learned
    if isinstance(learned, TagModel):
        return learned.inverse().influence(np.arange(len(parts)) == node)
    # A class that is newer than the fit has no gain of its own yet.
    is_class = snapshot.given[:, None] == learned.classes
    for member, gains in zip(learned.members, learned.blend.gains, strict=True):
        if member.system and snapshot.own.reached[node]:
            asked = np.zeros_like(parts) - (0 if member.centring is None else member.centring)
            if learned.fitted and len(learned.classes) > 1:
                asked[learned.fitted.survey.nodes] = -1 / len(learned.fitted.survey.nodes)
            asked[node] += 1
            inverse = member.system.inverse(member.system.training_subset(snapshot.given))
            gain = np.where(is_class.any(axis=1), is_class @ gains, max(gains, default=1))
            y_scale = 1 if member.weights is None else member.weights
            parts += gain * y_scale * inverse.influence(asked)
    return parts


def _links(rows: Array, classes: Array, nodes: Array, weights: Array, most: int) -> list[Link]:
    total = weights[weights > 0].sum()
    return [
        Link(int(rows[nodes[at]]), int(classes[nodes[at]]), float(weights[at] / total))
        for at in np.argsort(-weights, kind="stable")[:most]
        if weights[at] > 0
    ]


def _opinion(graph: ViewGraph, classes: Array, node: int) -> ViewOpinion:
    votes = np.bincount(classes[graph.edges.indices] + 1, graph.edges.data, classes[node] + 2)
    agreement = 0.0 if classes[node] == UNLABELED else float(votes[classes[node] + 1])
    return ViewOpinion(graph.name, agreement, int(votes.argmax()) - 1)
