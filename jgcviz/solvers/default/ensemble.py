"""Fit the members, and weigh them by how well they predict held-out labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.progress import Progress
from jgcviz.solvers.default import constants, student
from jgcviz.solvers.default.blend import Blend
from jgcviz.solvers.default.calibration import Judge
from jgcviz.solvers.default.inputs import Predictor
from jgcviz.solvers.default.learners import Learner, MemberFit
from jgcviz.solvers.default.shares import fit_shares
from jgcviz.solvers.default.sizes import class_sizes, sized
from jgcviz.solvers.default.survey import Survey
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.default.trial import Trial
from jgcviz.solvers.members import Member, typical_margin_of


@dataclass(frozen=True)
class Ensemble:
    members: tuple[Member, ...]  # the graph comes first
    predictors: dict[str, Predictor]  # by the member's name
    sizes: Array  # each class's share of the samples
    held_out: Array  # the blended scores of each label in the folds, learned without its fold
    sharpness: float

    @classmethod
    def fit(cls, learners: Sequence[Learner], training: Training, progress: Progress) -> "Ensemble":
        fits, priors = {}, []
        for done, learner in enumerate(learners):
            progress(f"Scoring by {learner.title}", done / (len(learners) + 1))
            if (fit := learner.fit(training)) is not None:
                fits[learner.name, learner.title] = fit
                priors.append(learner.prior(training))
        shares, folds = (np.array(priors) / sum(priors)).tolist(), training.folds
        count = folds.targets.shape[1]
        sizes, held_out, sharpness = np.ones(count, np.float32), np.zeros(folds.targets.shape), 1.0

        progress("Judging by held-out labels", len(learners) / (len(learners) + 1))
        if count > 1:
            trials = [_trial(fit, training) for fit in fits.values()]
            judge = Judge.of(folds, Trial.mixed(shares, trials, folds).held_out)
            shares, trial, sizes = _weighed(shares, trials, judge, training)
            if training.method.self_training:
                tabular = training.relevance.tabular
                prior = float(np.interp(tabular, [0, 1], [constants.STUDENT, constants.STUDENT_ON_TABLES]))
                priors = [*(share * (1 - prior) for share in shares), prior]
                geometry = training.geometry
                school = student.School(training.inputs.features[:, : geometry.points.shape[1]], training.survey.nodes, geometry.preparation.sphericity)
                for _ in range(constants.ROUNDS):
                    fits[student.NAME, student.TITLE] = fit = _taught(school, trial, sizes, training)
                    shares, trial, sizes = _weighed(priors, [*trials, _trial(fit, training)], judge, training, True)
            held_out = sized(trial.held_out, sizes) / typical_margin_of(sized(trial.whole, sizes))
            sharpness = judge.sharpness(held_out)
        members = tuple(
            Member(name, title, fit.soft_labels, fit.system, share=share)
            for ((name, title), fit), share in zip(fits.items(), shares, strict=True)
        )
        predictors = {name: fit.predictor for (name, _), fit in fits.items() if fit.predictor}
        return cls(members, predictors, sizes, held_out, sharpness)

    def with_graph(self, graph: Member) -> tuple[Member, ...]:
        """The members, with a newer graph in place of the first one."""
        first, *others = self.members
        return replace(graph, share=first.share), *others

    def scores_with(self, graph: Member, survey: Survey) -> Array:
        members = self.with_graph(graph)
        blend = Blend.of(members, survey, self.sizes)
        return np.asarray(blend.soft_labels(members) - blend.offset)


def _trial(fit: MemberFit, training: Training) -> Trial:
    survey, folds = training.survey, training.folds
    whole = survey.standardised(fit.soft_labels[survey.nodes])
    by_fold = [*map(survey.standardised, fit.by_fold)] or [whole] * len(folds.held())
    return Trial.of(whole, by_fold, fit.held_out, folds)


def _weighed(
    priors: list[float], trials: list[Trial], judge: Judge, training: Training, capped: bool = False
) -> tuple[list[float], Trial, Array]:
    shares = fit_shares(np.array(priors), np.array([one.held_out for one in trials]), judge)
    if capped and constants.STUDENT_FIXED and shares[-1] > priors[-1]:
        shares = priors
    trial = Trial.mixed(shares, trials, training.folds)
    if not training.method.centre:
        return shares, trial, training.folds.targets.mean(axis=0, dtype=np.float32)
    return shares, trial, class_sizes(trial, judge)


def _taught(school: student.School, teacher: Trial, sizes: Array, training: Training) -> MemberFit:
    folds, surveyed = training.folds, training.survey.nodes

    def student_of(z_scores: Array, without: Array) -> student.Student:
        answers = np.full(len(training.labels), UNLABELED)
        answers[folds.nodes] = folds.targets.argmax(axis=1)
        answers[without] = UNLABELED
        scores = sized(z_scores, sizes)
        return school.taught(scores / typical_margin_of(scores), answers[surveyed])

    whole = student_of(teacher.whole, folds.nodes[:0])
    held_out, by_fold = np.zeros(folds.targets.shape), []
    for held, z_scores in zip(folds.held(), teacher.by_fold, strict=True):
        one = student_of(z_scores, folds.nodes[held])
        held_out[held] = one.of_whitened(school.points[folds.nodes[held]])
        by_fold.append(one.of_whitened(school.points[surveyed]))
    return MemberFit(whole.of_whitened(school.points), held_out, whole, by_fold=by_fold)
