"""Mix the weak labels into the scores that the labels and the classes' names give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.evidence import Evidence, WeakLabels
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.folds import stratified_subset
from jgcviz.solvers.disputes import HeldOut
from jgcviz.solvers.members import subsample, typical_margin_of
from jgcviz.solvers.scores import Calibration, Scores
from jgcviz.solvers.weak.opinion import NoiseModel, Opinion, sureness_of
from jgcviz.solvers.weak.spread import KERNEL, Spread
from jgcviz.solvers.weak.trust import Trust

_MOST_ANSWERS = 600
_SILENT = -0.5  # the log odds, against the likeliest, of a class that the labels do not know


@dataclass(frozen=True)
class WeakModel:
    """For one set of labels. Newer ones act through the base scores until it is learned again."""

    spread: Spread
    classes: Array
    names: tuple[str, ...]  # of the sources
    set_aside: frozenset[str]  # those that the answers show to be useless
    trust: Trust
    caution: float  # turns the log odds into those of the probabilities
    shared: Array  # (nodes, classes): the log odds that near samples have in common
    own: Array  # those by each node's own weak labels

    @classmethod
    def of(
        cls,
        spread: Spread,
        evidence: Evidence,
        base: Scores,
        held_out: HeldOut | None,
        folds: Array,
    ) -> "WeakModel":
        """``held_out`` has the base scores of the labeled nodes ``folds``, without their labels."""
        classes = np.union1d(spread.classes, base.classes).astype(int)
        logits = _in_columns(base.logits(), base.classes, classes) * base.reached[:, None]
        labels = evidence.labels
        if held_out:
            scores = held_out.scores * held_out.sharpness
            logits[folds] = _in_columns(scores, held_out.classes, classes)
            labels = np.where(np.isin(np.arange(len(labels)), folds), labels, UNLABELED)
        opinions, gain = _opinions(spread, evidence.weak, classes, logits)
        nodes = np.flatnonzero(stratified_subset(labels, _MOST_ANSWERS) != UNLABELED)
        kernel = KERNEL.between(spread.inputs[nodes], spread.inputs) - constants.KERNEL_CONSTANT
        answers = np.searchsorted(classes, labels[nodes])
        among = kernel[:, nodes].astype(np.float64)
        trust = Trust.of(opinions, gain, logits[nodes], nodes, answers, among)
        useless = [trust.is_useless(at, one, nodes, answers) for at, one in enumerate(opinions)]
        if any(useless):
            opinions = [
                one.silenced() if is_so else one
                for one, is_so in zip(opinions, useless, strict=True)
            ]
            trust = Trust.of(opinions, gain, logits[nodes], nodes, answers, among)
        shared = kernel.T @ trust.coefficients.astype(np.float32) + trust.offsets.astype("f")
        for weight, opinion in zip(trust.by_spread.tolist(), opinions, strict=True):
            shared += weight * opinion.spread
        names = tuple(one.name for one in evidence.weak)
        few, many = constants.WEAK_CAUTION
        caution = few + (many - few) * len(nodes) / (len(nodes) + constants.CAUTION_ANSWERS)
        set_aside = frozenset(compress(names, useless))
        model = cls(spread, classes, names, set_aside, trust, caution, shared, np.zeros(0))
        return replace(model, own=model.by_own_labels(evidence.weak))

    def by_own_labels(self, sources: Sequence[WeakLabels]) -> Array:
        """For any samples, also outside the graph."""
        logits = np.zeros((len(sources[0].classes), len(self.classes)), np.float32)
        for source in (one for one in sources if one.name in {*self.names} - self.set_aside):
            at, said = self.names.index(source.name), _columns(source, self.classes)
            rows = np.flatnonzero(said >= 0)
            logits[rows] += self.trust.by_label[at][said[rows]]
            logits[rows, said[rows]] += self.trust.by_sureness[at] * sureness_of(source)[rows]
        return logits

    def blend(self, base: Scores, living: Sequence[int]) -> "WeakBlend | None":
        classes = np.union1d(np.intersect1d(self.classes, living), base.classes).astype(int)
        if len(classes) < 2 or len(self.set_aside) == len(self.names):
            return None
        blend = WeakBlend(classes, self.classes, self.trust.gain, self.caution)
        some = subsample(np.arange(len(self.own)))
        logits = blend.logits(base.of_rows(some), self.of_nodes(some))
        return replace(blend, margin=typical_margin_of(logits))

    def of_nodes(self, nodes: Array | slice = slice(None)) -> Array:
        return np.asarray(self.shared[nodes] + self.own[nodes])


@dataclass(frozen=True)
class WeakBlend:
    """It treats each sample by itself."""

    classes: Array
    learned: Array  # the classes of the weak labels' log odds
    gain: float
    caution: float
    margin: float = 1.0  # the typical one of the log odds

    def logits(self, base: Scores, weak: Array) -> Array:
        logits = _in_columns(base.logits(), base.classes, self.classes)
        logits *= base.reached[:, None] * np.float32(self.gain)
        return np.asarray(logits + self.placed(weak))

    def placed(self, weak: Array) -> Array:
        """A class that is newer than the model starts level with the average one."""
        centred = weak - weak.mean(axis=1, keepdims=True)
        placed = np.zeros((len(weak), len(self.classes)), np.float32)
        is_living = np.isin(self.learned, self.classes)
        placed[:, np.searchsorted(self.classes, self.learned[is_living])] = centred[:, is_living]
        return placed

    def scores(self, base: Scores, weak: Array, described: Array | bool = True) -> Scores:
        """Scaled as F is, so that doubt and the map mean the same with and without weak labels."""
        values, reached = self.logits(base, weak) / self.margin, np.ones(len(weak), bool)
        calibration = Calibration(self.caution * self.margin, 1.0)
        return Scores(values, self.classes, reached & described, 1.0, 1.0, 0.0, calibration)


def _opinions(
    spread: Spread, sources: Sequence[WeakLabels], classes: Array, base: Array
) -> tuple[list[Opinion], float]:
    """And the prior gain of the base scores, by how well they predict the weak labels."""
    columns = np.searchsorted(classes, spread.classes)
    said = [_columns(one, classes) for one in sources]
    z_scores = np.zeros((len(sources), *base.shape), np.float32)
    z_scores[:, :, columns] = spread.z_scores
    pooled, every = z_scores.sum(axis=0), np.array(said)
    opinions, gains, counts = [], [], (every >= 0).sum(axis=1)
    # Sources that cover the same samples mostly repeat each other.
    repeats = np.sqrt(counts.sum() / (every >= 0).any(axis=0).sum())
    for source, own, z, count in zip(sources, said, z_scores, counts, strict=True):
        if count == 0 or len(classes) < 2:
            opinions.append(Opinion(own, sureness_of(source), 0.0, z))
            continue
        noise = NoiseModel.of(pooled, own)
        sizes = constants.WEAK_SIZES * noise.offsets * count / counts.sum()
        by_others = constants.WEAK_OTHERS * noise.slope * z + sizes.astype(np.float32)
        opinions.append(Opinion(own, sureness_of(source), noise.weight / repeats, by_others))
        gains.append(count * noise.slope_of(base, own))
    return opinions, float(sum(gains) / counts.sum())


def _columns(source: WeakLabels, classes: Array) -> Array:
    is_known = np.isin(source.classes, classes)
    return np.where(is_known, np.searchsorted(classes, source.classes), -1)


def _in_columns(logits: Array, own: Array, classes: Array) -> Array:
    """Against the likeliest class."""
    placed = np.full((len(logits), len(classes)), _SILENT, np.float32)
    if len(own):
        placed[:, np.searchsorted(classes, own)] = logits - logits.max(axis=1, keepdims=True)
    return placed
