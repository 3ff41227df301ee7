"""Keep ``F = A^-1 U Y`` exact while labels are added, changed and removed."""

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.solvers.system import Solvable, Solved, classes_of, one_hot

MOST_CORRECTIONS = 160
MOST_AT_ONCE = 24  # for more, one solve of every class is cheaper than a column for each node
_CACHED_CELLS = 20_000_000


class Engine:
    """Soft labels on a fixed graph, updated by low-rank steps.

    With ``g = A^-1 e_k``, labeling node k is ``F += g (y - F_k)' / (1/u + g_k)`` and removing
    the label is the same step with ``-u``. The earlier ``g`` correct the later ones.
    Not thread-safe, except that `inverse` may be used from any thread.
    """

    labels: Array
    classes: Array
    inverse: Solved  # of A as it was at the last fresh solve
    _by_class: Array  # F, transposed

    def __init__(
        self,
        system: Solvable,
        labels: Array,
        soft_labels: Array | None = None,
        weights: Array | None = None,
    ) -> None:
        """``soft_labels``, if known, has a column for each of ``classes_of(labels)``."""
        self.system = system
        self._weights = weights  # see `Member`
        self.is_fresh = True  # no label has changed yet
        self._restart(labels, soft_labels)

    @property
    def soft_labels(self) -> Array:
        """F, shape (n, C), with a column for each of `classes`."""
        return self._by_class.T

    def update(self, labels: Array, most_steps: int = MOST_AT_ONCE) -> None:
        """Move to a new label for every node: by steps, or by a fresh solve if they are many."""
        changed = np.flatnonzero(labels != self.labels)
        if len(changed) == 0:
            return
        self.is_fresh = False
        if (
            len(changed) > most_steps
            or len(self._gains) + len(changed) > MOST_CORRECTIONS
            or self.inverse.unreached[changed].any()
            or (self.system.unreached(labels) != self.inverse.unreached).any()
        ):
            self._restart(labels)
            return
        self.remember(self.inverse, changed)
        # Additions first: in between, a removal could leave a component with no label.
        for node in changed[np.argsort(labels[changed] == UNLABELED, kind="stable")]:
            if not self._step(int(node), int(labels[node])):
                self._restart(labels)
                return
        in_use = np.isin(self.classes, labels[labels != UNLABELED])
        if not in_use.all():
            self.classes, self._by_class = self.classes[in_use], self._by_class[in_use]

    def columns(self, nodes: Array, rows: Array | None = None) -> Array:
        """``A^-1[nodes][:, rows]`` for the current labels."""
        self.remember(self.inverse, nodes)
        at = slice(None) if rows is None else rows
        columns = np.stack([self._columns[node][at] for node in nodes.tolist()])
        if self._gains:
            earlier = self._corrections[: len(self._gains)]
            mix = earlier[:, nodes].T * np.array(self._gains, earlier.dtype)
            columns -= mix @ earlier[:, at]
        return columns

    def known_columns(self) -> Array:
        """The nodes whose column is at hand, so that labeling them needs no solve."""
        return np.fromiter(self._columns, int)

    def remember(self, inverse: Solved, nodes: Array, columns: Array | None = None) -> None:
        """Keep the columns that ``inverse`` gave for the nodes, or solve those not yet kept."""
        if inverse is not self.inverse:
            return
        wanted = nodes.tolist()
        if columns is None:
            nodes = np.array([node for node in wanted if node not in self._columns], int)
            columns = inverse.columns(nodes) if len(nodes) else nodes
        self._columns.update(zip(nodes.tolist(), map(np.copy, columns), strict=True))
        for node in wanted:
            self._columns[node] = self._columns.pop(node)
        room = max(len(wanted), _CACHED_CELLS // self.system.size)
        for oldest in list(self._columns)[:-room]:
            del self._columns[oldest]

    def _restart(self, labels: Array, soft_labels: Array | None = None) -> None:
        self.labels = labels.copy()
        self.classes = classes_of(labels)
        self.inverse = self.system.inverse(labels)
        if soft_labels is None:
            soft_labels = self.inverse.soft_labels(one_hot(labels, self.classes, self._weights))
        self._by_class = np.array(soft_labels.T, self.inverse.dtype, order="C")
        self._columns: dict[int, Array] = {}
        self._corrections = np.empty((MOST_CORRECTIONS, self.system.size), self.inverse.dtype)
        self._gains: list[float] = []

    def _step(self, node: int, new: int) -> bool:
        """False if the step would cancel too many digits, as when a lone label is removed."""
        if new != UNLABELED and new not in self.classes:
            self.classes = np.concatenate([self.classes, [new]])
            self._by_class = np.pad(self._by_class, ((0, 1), (0, 0)))
        y_scale = 1.0 if self._weights is None else float(self._weights[node])
        before, after = (y_scale * (self.classes == one) for one in (self.labels[node], new))
        return self._move(node, new, before, after)

    def _move(self, node: int, new: int, before: Array, after: Array) -> bool:
        """Change the node's row of Y, which is zero where it has no label."""
        old, weight = int(self.labels[node]), self.system.label_weight
        column = self.columns(np.array([node]))[0]
        if self.system.clamps and UNLABELED in (old, new):
            pivot = float(column[node]) + (1 if old == UNLABELED else -1) / weight
            if abs(pivot * weight) < max(1e-4, 1e4 * float(np.finfo(column.dtype).eps)):
                return False
            gain = 1 / pivot
            shift = gain * (before + after - self._by_class[:, node])
            self._corrections[len(self._gains)] = column
            self._gains.append(gain)
        else:
            shift = weight * (after - before)
        self._by_class += np.outer(shift.astype(column.dtype), column)
        self.labels[node] = new
        return True
