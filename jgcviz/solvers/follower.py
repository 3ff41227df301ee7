"""Keep a learned model's scores in step with the labels, by one `Engine` for each member."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from jgcviz.arrays import Array
from jgcviz.evidence import Evidence
from jgcviz.solvers.engine import MOST_AT_ONCE, Engine
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.members import GRAPH_NAME, Member
from jgcviz.solvers.scores import Scores

_BULK = 200  # labels at once; a kernel would need a column of all nodes for each


class Follower:
    """Not thread-safe, except for `solve_aside`."""

    def __init__(self, geometry: Geometry, learned: Learned, labels: Array) -> None:
        """``labels`` are those that the model was learned from."""
        self._geometry, self._learned = geometry, learned
        self.engines = {
            member.name: Engine(
                member.system,
                member.system.training_subset(labels),
                member.soft_labels,
                member.weights,
            )
            for member in learned.members
            if member.system
        }
        self._graph = self.engines[GRAPH_NAME]
        # Class by class in memory, as the engines keep theirs. Adding the two kinds is slow.
        self._unfollowed = {
            member.name: np.asfortranarray(member.soft_labels)
            for member in learned.members
            if not member.system
        }

    @property
    def labels(self) -> Array:
        return self._graph.labels

    @property
    def is_fresh(self) -> bool:
        return self._graph.is_fresh

    def scores_for(self, evidence: Evidence, most_steps: int = MOST_AT_ONCE) -> Scores:
        return self.follow(evidence.labels, most_steps)

    def follow(self, labels: Array, most_steps: int = MOST_AT_ONCE) -> Scores:
        if np.count_nonzero(labels != self.labels) > _BULK:
            self.engines = {GRAPH_NAME: self._graph}  # the others wait for the background
        for engine in self.engines.values():
            engine.update(engine.system.training_subset(labels), most_steps)
        reached = self._geometry.reached(labels)
        return self._learned.scores_of(self.members(), self._graph.classes, reached, labels)

    def members(self) -> list[Member]:
        """The updated members. One with no engine is left out once the classes have changed."""
        classes, members = self._graph.classes, []
        for member in self._learned.members:
            engine = self.engines.get(member.name)
            own = self._learned.classes
            values = self._unfollowed.get(member.name, member.soft_labels)
            if engine:
                own, values = engine.classes, engine.soft_labels
            if np.array_equal(own, classes):
                members.append(replace(member, soft_labels=values))
            elif set(own) == set(classes):
                order = np.argsort(own)[np.argsort(np.argsort(classes))]
                members.append(replace(member, soft_labels=values[:, order]))
        return members

    def prepare(self, nodes: Array) -> None:
        """Solve these nodes' columns, so that labeling them needs no solve."""
        for engine in self.engines.values():
            engine.remember(engine.inverse, nodes)

    def unprepared(self, nodes: Array) -> Array:
        return np.asarray(
            nodes[~np.isin(nodes, self.prepared()) & ~self._graph.inverse.unreached[nodes]]
        )

    def solve_aside(self, nodes: Array) -> Callable[[], None]:
        """The slow part of `prepare`, for any thread. The owner then calls what it returns."""
        inverses = [(engine, engine.inverse) for engine in self.engines.values()]
        solved = [inverse.columns(nodes) for _, inverse in inverses]

        def keep() -> None:
            for (engine, inverse), columns in zip(inverses, solved, strict=True):
                engine.remember(inverse, nodes, columns)

        return keep

    def prepared(self) -> Array:
        return self._graph.known_columns()

    def covariance(self, nodes: Array, rows: Array) -> tuple[Array, float]:
        """How the scores of ``nodes`` vary with those of ``rows``, and the variance of an answer.

        ``rows`` begins with ``nodes``. The kernel counts in full, whatever its share, because it
        also measures an answer's effect on samples that are not neighbours.
        """
        total, noise = np.zeros((len(nodes), len(rows)), np.float32), 0.0
        for member in self._learned.members:
            if engine := self.engines.get(member.name):
                block, answer = engine.columns(nodes, rows), 1 / engine.system.label_weight
                share = member.share if engine is self._graph else 1.0
                gain = share / (float(np.median(block.diagonal().clip(0))) + answer)
                total += gain * block
                noise += gain * answer
        return total, noise
