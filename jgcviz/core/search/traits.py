"""The words and the columns' values that set some samples apart from the others."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np
import pyarrow as pa
from scipy import sparse

from jgcviz.arrays import Array, Sparse, sample_rows
from jgcviz.core.visibility import Visible
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.cells import strings_of
from jgcviz.features.text import words_of
from jgcviz.late_imports import importing
from jgcviz.progress import Progress
from jgcviz.schema import Dataset, Role
from jgcviz.typed_columns import is_number

_SURVEYED, _LONGEST_TEXT, _MOST_COLUMNS = 4000, 1500, 200
_MOST_CLUSTERS = 20
_LEAST_LIFT = 1.5


@dataclass(frozen=True)
class Traits:
    """Of a sample of the rows."""

    rows: Array
    has: Sparse  # (rows, traits)
    names: list[str]

    @classmethod
    def of(cls, dataset: Dataset, rows: Array) -> "Traits":
        with importing:
            from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        found: list[list[str]] = [[] for _ in rows]
        for own, row in zip(found, rows.tolist() if dataset.texts else (), strict=False):
            words = (
                set(words_of((dataset.texts or [])[row][:_LONGEST_TEXT].lower()))
                - ENGLISH_STOP_WORDS
            )
            own += sorted(word for word in words if len(word.encode()) > 2 and not word.isdecimal())
        features = [name for name, role in dataset.roles.items() if role == Role.FEATURE]
        for name in features[:_MOST_COLUMNS]:
            for own, value in zip(found, _described(dataset.columns[name].take(rows)), strict=True):
                own += [f"{name} {value}"] * bool(value)
        # Not by NumPy, which would give every word the room of the longest.
        names = sorted({trait for own in found for trait in own})
        code_of = {name: code for code, name in enumerate(names)}
        codes = np.array([code_of[trait] for own in found for trait in own], int)
        ends = np.cumsum([0, *map(len, found)])
        return cls(
            rows,
            sparse.csr_array((np.ones(len(codes)), codes, ends), (len(rows), len(names))),
            names,
        )

    def telling(
        self, members: Array, most: int, among: Array | None = None
    ) -> list[tuple[str, float]]:
        """Common among the members and rare elsewhere; with the members' share of each."""
        inside, everywhere = members @ self.has, self.has.sum(axis=0)
        share = inside / np.maximum(everywhere, 1)
        lift = (inside + 1) / (everywhere * members.mean() + 1)
        rarer = ((everywhere - inside) / max(1, (~members).sum()) + 0.02) / (
            inside / max(1, members.sum()) + 0.02
        )
        weight = inside * -np.log(rarer) * (inside > 1) * ((lift > _LEAST_LIFT) | (rarer < 0.5))
        best = np.argsort(-(weight if among is None else weight * among), kind="stable")[:most]
        return [
            (self.names[at], float(share[at]))
            for at in best
            if weight[at] > 0 and (among is None or among[at])
        ]


def _described(column: pa.Array) -> list[str]:
    if not is_number(column) or len(column.unique()) <= 10:
        return [f"= {cell[:40]}" if cell else "missing" for cell in strings_of(column).to_pylist()]
    values = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    least, low, high, most = np.nanquantile(values, [0.05, 0.25, 0.75, 0.95])
    tests = [np.isnan(values), values < least, values > most, values < low, values > high]
    return list(np.select(tests, ["missing", "very low", "very high", "low", "high"], "").tolist())


def traits_of_sample(
    dataset: Dataset, rows: Array, classes: Array, node: int
) -> list[tuple[str, float]]:
    """Those of the node's own traits that its class has far more often than the others."""
    nodes = np.union1d(sample_rows(len(rows), _SURVEYED // 2), [node])
    traits = Traits.of(dataset, rows[nodes])
    own = traits.has[[int(np.searchsorted(nodes, node))]].toarray()[0]
    return traits.telling(classes[nodes] == classes[node], 6, own)


class Cluster(TypedDict):
    rows: list[int]  # its most typical samples
    words: list[str]


class Overview:
    """Clusters of the features, each with typical samples and its telling traits."""

    def __init__(self, workspace: Workspace) -> None:
        self._job = workspace.workers.upkeep.job("Naming the clusters", self._find, is_brief=True)
        self._model, self._key = workspace.model, ""
        self._clusters: list[Cluster] = []

    def clusters(self, visible: Visible) -> list[Cluster] | None:
        """None while they are being found."""
        snapshot = visible.snapshot
        is_current = snapshot and snapshot.fit.node_set.fixed.key == self._key
        if is_current or self._job.status.failure:
            return [
                {"rows": rows, "words": one["words"]}
                for one in self._clusters
                if (rows := [row for row in one["rows"] if visible.shows(row)])
            ]
        if not self._job.status.busy:
            self._job.request()
        return None

    def _find(self, _: Progress) -> None:
        with importing:
            from scipy.cluster.hierarchy import fcluster, ward

        if (snapshot := self._model.snapshot) is None:
            return
        nodes = sample_rows(len(snapshot.rows), _SURVEYED)
        around, rows = snapshot.geometry.smoothed_points[nodes, :100], snapshot.rows[nodes]
        count = min(_MOST_CLUSTERS, int(np.sqrt(len(nodes)) / 2))
        groups = fcluster(ward(around), count, "maxclust") if count > 1 else np.zeros(0, int)
        traits, clusters = Traits.of(snapshot.dataset, rows), list[Cluster]()
        for group in np.argsort(-np.bincount(groups), kind="stable")[: len(set(groups))]:
            members = around[groups == group]
            nearest = np.argsort(((members - members.mean(axis=0)) ** 2).sum(axis=1))[:15]
            words = [
                name
                for name, _ in traits.telling(groups == group, 3 if snapshot.dataset.texts else 2)
            ]
            clusters.append({"rows": rows[groups == group][nearest].tolist(), "words": words})
        self._clusters, self._key = clusters, snapshot.fit.node_set.fixed.key
