"""Self-training: linear discriminant analysis, taught by the other members on all surveyed samples.

So it sees each class whole, also the poses, sites or subtopics that the labels leave out.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from jgcviz.arrays import UNLABELED, Array
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.inputs import Inputs

NAME, TITLE = "student", "likeness to whole classes"


@dataclass(frozen=True)
class Student:
    centre: Array
    whitening: Array
    directions: Array  # one for each class, in the whitened space
    extra: Array
    sphericity: float
    bias: Array

    def scores(self, inputs: Inputs) -> Array:
        return self.of_whitened((inputs.features[:, : len(self.centre)] - self.centre) @ self.whitening)

    def of_whitened(self, points: Array) -> Array:
        scores = points @ self.directions
        if constants.POST and self.sphericity < 0.99:
            post = softmax((scores + self.bias) * constants.POST, axis=1)
            return post
        if constants.NORM:
            lengths = (points**2).sum(axis=1) + ((points @ self.extra) ** 2).sum(axis=1)
            scores /= np.maximum(lengths, 1e-12)[:, None] ** (self.sphericity / 2)
        return np.asarray(scores)


class School:
    """What the students of all folds share: the points, whitened by their shrunk covariance."""

    def __init__(self, points: Array, surveyed: Array, sphericity: float) -> None:
        self._centre, self._sphericity = points[surveyed].mean(axis=0), sphericity
        centred = points[surveyed] - self._centre
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        ridge = variances.mean() * constants.SHRINKAGE / (1 - constants.SHRINKAGE) + 1e-20
        self._whitening = axes / np.sqrt(variances.clip(0) + ridge)
        self.points = (points - self._centre) @ self._whitening
        self._surveyed = self.points[surveyed]

    def taught(self, scores: Array, answers: Array) -> Student:
        """By the teacher's scores for the surveyed nodes, and their labels' columns."""
        members = softmax(constants.TEACHER_SHARPNESS * scores, axis=1)
        is_labeled = answers != UNLABELED
        members[is_labeled] = answers[is_labeled, None] == np.arange(scores.shape[1])
        counts = members.sum(axis=0) + 1e-6
        means = (self._surveyed.T @ members / counts).astype(np.float64)
        # The within-class covariance is I - B B', and Woodbury's identity inverts it.
        between = means * np.sqrt(counts / len(members))
        spread, axes = np.linalg.eigh(between.T @ between)
        extra = between @ axes / np.sqrt(np.maximum(1 - spread, 1e-3))
        directions = means + extra @ (extra.T @ means)
        return Student(
            self._centre,
            self._whitening,
            directions.astype(np.float32),
            extra.astype(np.float32),
            self._sphericity,
            (-(directions * means).sum(axis=0) / 2).astype(np.float32),
        )
