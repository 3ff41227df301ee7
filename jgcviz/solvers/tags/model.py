"""Learn every tag at once, from answers that may be partial, the tags' names and weak labels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from jgcviz.arrays import UNLABELED, Array, Sparse, sample_rows, unit_rows
from jgcviz.blas import one_blas_thread
from jgcviz.evidence import TagEvidence, WeakLabels
from jgcviz.graph.laplacian import laplacian, symmetric, walk
from jgcviz.late_imports import late
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.kernel import (
    Kernel,
    KernelInputs,
    KernelInverse,
    KernelSystem,
)
from jgcviz.solvers.default.method import Default
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.layers import Layers
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.members import Member
from jgcviz.solvers.tags.calibration import Prior, best_thresholds, pooled_weights
from jgcviz.solvers.tags.names import NameReader
from jgcviz.tags import GIVEN, OPEN

_FROM_THRESHOLD_ROWS = 20_000


@dataclass(frozen=True, kw_only=True)
class TagModel(Learned):
    """A tag's log odds are ``gain * F + offset``. Its one member is the kernel, which gives F."""

    kernel_system: KernelSystem
    nodes: Array  # those that the kernel learned from
    targets: Array  # their rows of Y: the answer minus the tag's frequency
    frequency: Array
    gain: float
    offset: Array  # (nodes, tags)
    levels: Array  # the part of it that all samples share
    name_weights: Array
    by_weak_labels: Array | None  # another part of it
    reader: NameReader
    thresholds: Array
    held_out: Array  # each answered sample's log odds, without its own answers
    has_prior: bool  # whether names or weak labels predict anything before the first answer

    @property
    def soft_labels(self) -> Array:
        return self.members[0].soft_labels

    @property
    def labels(self) -> Array:
        """As an engine takes them: 0 at the `nodes`."""
        labels = np.full(self.kernel_system.size, UNLABELED)
        labels[self.nodes] = 0
        return labels

    def inverse(self) -> KernelInverse:
        return self.kernel_system.inverse(self.labels)

    def support_of(self, cells: Array) -> Array:
        """The held-out probability of each answer that it was learned from; 1 for an open cell."""
        return np.where(cells == OPEN, 1, expit(np.where(cells == GIVEN, 1, -1) * self.held_out))


@one_blas_thread()
def learn_tags(
    method: Default, geometry: Geometry, evidence: TagEvidence, reader: NameReader, names: Array
) -> TagModel:
    """``names`` are the reader's terms for the nodes."""
    rows, is_given, is_known = evidence.samples, evidence.classes == GIVEN, evidence.classes != OPEN
    # A lasso or a screenful picks a tag's likely members, so it says little of how common it is.
    counts = is_known & (2 * is_known.sum(axis=1, keepdims=True) > is_known.shape[1])
    rate = ((is_given & counts).sum() + 1) / (counts.sum() + counts.shape[1] + 2)
    even = constants.TAG_EVEN_ANSWERS
    frequency = ((is_given & counts).sum(axis=0) + even) / (counts.sum(axis=0) + even / rate)

    system = _kernel_system(geometry)
    strata = system.training_subset(_strata(evidence))
    nodes, inverse, is_used = np.flatnonzero(strata >= 0), system.inverse(strata), strata[rows] >= 0
    targets, left_out = inverse.completed(is_given[is_used] - frequency, is_known[is_used])
    everywhere = np.zeros((geometry.size, len(frequency)))
    everywhere[nodes] = targets
    soft_labels = inverse.soft_labels(everywhere)
    held_out = soft_labels[rows]
    held_out[is_used] = left_out

    layers = Layers.of(geometry, method.hub_discount)
    weak: list[tuple[Array, Prior]] = []
    if evidence.weak:
        step = walk(symmetric(layers.affinity()))
        weak = [term for source in evidence.weak for term in _weak_terms(source, step, rate)]
    mean = soft_labels.mean(axis=0)
    fixed: list[tuple[Array, Prior]] = [
        (np.ones(1), (constants.TAG_LEVEL[0] + logit(rate), constants.TAG_LEVEL[1])),
        (logit(frequency) - logit(rate), constants.TAG_FREQUENCY),
        *zip(names, constants.TAG_NAME_TERMS, strict=True),
        *weak,
    ]
    shape, fitted = soft_labels.shape, sample_rows(len(rows), constants.SURVEYED)
    terms = [np.broadcast_to(term, shape)[rows[fitted]] for term, _ in fixed]
    priors = [constants.TAG_SCORE, *(prior for _, prior in fixed)]
    design = np.stack([held_out[fitted] - mean, *terms])
    (gain, *weights), levels = pooled_weights(design, priors, is_given[fitted], counts[fitted])
    gain = max(float(gain), constants.TAG_LEAST_SCORE)

    def total(start: int, end: int | None = None) -> Array:
        pairs = [*zip(weights, fixed, strict=True)][start:end]
        return np.asarray(sum(np.float32(weight) * term for weight, (term, _) in pairs), np.float32)

    levels = (levels + total(0, 2) - gain * mean).astype(np.float32)
    offset = levels + total(2)
    probabilities = expit(gain * soft_labels + offset)
    thresholds = _thresholds(probabilities, evidence)
    probabilities[rows] = np.where(is_known, is_given, probabilities[rows])
    graphs, objective = _graphs(layers, probabilities, method.feedback * bool(method.max_iter))
    return TagModel(
        members=(Member("kernel", "likeness to answers", soft_labels, system),),
        classes=np.array(evidence.tags, int),
        graphs=graphs,
        objective=objective,
        linear_term=geometry.linear_term(method.alpha, method.linear_rank),
        kernel_system=system,
        nodes=nodes,
        targets=targets,
        frequency=frequency,
        gain=gain,
        offset=offset,
        levels=levels,
        name_weights=np.array(weights[2:5], np.float32),
        by_weak_labels=total(5) if weak else None,
        reader=reader,
        thresholds=thresholds,
        held_out=gain * held_out + offset[rows],
        has_prior=reader.knows_anything or bool(weak),
    )


def _kernel_system(geometry: Geometry) -> KernelSystem:
    inputs = KernelInputs(
        scaled_points(geometry.points, *moments_of(geometry)), geometry.smoothed_points
    )
    kernel = Kernel(*constants.TAG_KERNEL_TERMS, constants.TAG_CONSTANT)
    return KernelSystem(kernel, inputs, constants.TAG_NOISE)


def moments_of(geometry: Geometry) -> tuple[Array, Array]:
    mean, variance = (one[: geometry.points.shape[1]] for one in geometry.moments)
    return mean, variance


def scaled_points(points: Array, mean: Array, variance: Array) -> Array:
    return np.asarray((points - mean.astype(np.float32)) / np.float32(variance.sum() ** 0.5 or 1))


def _strata(evidence: TagEvidence) -> Array:
    """Each answered node's rarest tag, so that a subset of many answers still has every tag."""
    is_given = np.pad(evidence.classes == GIVEN, ((0, 0), (0, 1)), constant_values=True)
    strata = np.full(evidence.sample_count, UNLABELED)
    strata[evidence.samples] = np.where(is_given, is_given.sum(axis=0), np.inf).argmin(axis=1)
    return strata


def _weak_terms(source: WeakLabels, step: Sparse, rate: float) -> Iterator[tuple[Array, Prior]]:
    said, speaks = source.has_tag.astype(np.float32), source.classes != UNLABELED
    if not said.any():
        return
    usual, spread = constants.TAG_SAID
    yield said, (usual - logit(rate), spread)
    yield np.outer(speaks, source.vocabulary) - said, constants.TAG_UNSAID
    nearby = step @ said
    yield nearby - nearby.mean(axis=0), constants.TAG_SAID_NEARBY
    if source.confidence is not None:
        ranks = late("scipy.stats").rankdata(source.confidence, nan_policy="omit")
        ranks /= np.isfinite(source.confidence).sum()
        yield said * np.nan_to_num(2 * ranks - 1)[:, None], constants.TAG_SURENESS


def _thresholds(probabilities: Array, evidence: TagEvidence) -> Array:
    some = sample_rows(len(probabilities), _FROM_THRESHOLD_ROWS)
    cells = evidence.cells(some)
    given = (cells == GIVEN).sum(axis=0)
    best = best_thresholds(probabilities[some] * (cells == OPEN), given)
    # Where the model cannot tell samples apart, the best F1 would give the tag to all of them.
    usual = logit(np.median(probabilities[some], axis=0))
    least = np.minimum(usual + constants.TAG_LIFT / (1 + given), 0)
    return np.asarray(np.maximum(best, least), np.float32)


def _graphs(
    layers: Layers, probabilities: Array, feedback: float
) -> tuple[tuple[Sparse, ...], tuple[float, ...]]:
    """S follows the tags. Spreading them on it again made them no better, so one round does."""
    directions, rounds = unit_rows(probabilities), [layers]
    if feedback and probabilities.shape[1] > 1:
        rounds.append(layers.scaled_step(directions, feedback))
    graphs = tuple(one.affinity().astype(np.float32) for one in rounds)
    roughness = [(directions * (laplacian(symmetric(one)) @ directions)).sum() for one in graphs]
    return graphs, tuple(float(a.cost() + b) for a, b in zip(rounds, roughness, strict=True))
