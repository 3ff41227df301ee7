"""Fit the members, and weigh them by how well they predict held-out labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import Array
from jgcviz.progress import Progress
from jgcviz.solvers.default import constants, student
from jgcviz.solvers.default.blend import Blend
from jgcviz.solvers.default.calibration import Judge
from jgcviz.solvers.default.fitted import FittedModel
from jgcviz.solvers.default.learners import Learner, MemberFit
from jgcviz.solvers.default.reliance import carried_shares
from jgcviz.solvers.default.remoteness import Remoteness, mean_distance
from jgcviz.solvers.default.shares import fit_shares
from jgcviz.solvers.default.sizes import class_sizes, sized
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.default.trial import Trial
from jgcviz.solvers.members import Member, typical_margin_of

Fits = dict[tuple[str, str], MemberFit]  # by the member's name and title


@dataclass(frozen=True)
class Ensemble:
    members: tuple[Member, ...]  # the graph comes first
    fitted: FittedModel

    @classmethod
    def fit(cls, learners: Sequence[Learner], training: Training, progress: Progress) -> "Ensemble":
        fits, priors = {}, []
        for done, learner in enumerate(learners):
            progress(f"Scoring by {learner.title}", done / (len(learners) + 1))
            if (fit := learner.fit(training)) is not None:
                fits[learner.name, learner.title] = fit
                priors.append(learner.prior(training))
        progress("Judging by held-out labels", len(learners) / (len(learners) + 1))
        shares = (np.array(priors) / sum(priors)).tolist()
        if training.folds.targets.shape[1] < 2:
            return cls(_members(fits, shares), _unjudged(fits, training))
        return cls._judged(fits, shares, training)

    @classmethod
    def _judged(cls, fits: Fits, priors: list[float], training: Training) -> "Ensemble":
        trials = [_trial(fit, training) for fit in fits.values()]
        judge = Judge.of(training.folds, Trial.mixed(priors, trials, training.folds).held_out)
        shares, trial, sizes = _weighed(priors, trials, judge, training)
        if training.method.self_training and not training.is_table:
            school = student.School(training)
            priors = [*(share * (1 - constants.STUDENT) for share in shares), constants.STUDENT]
            for _ in range(constants.LESSONS):
                fit = school.fit(trial, sizes)
                fits = {**fits, (student.NAME, student.TITLE): fit}
                all_trials = [*trials, _trial(fit, training)]
                shares, trial, sizes = _weighed(priors, all_trials, judge, training)
        held_out = sized(trial.held_out, sizes) / typical_margin_of(sized(trial.whole, sizes))
        fitted = replace(
            _unjudged(fits, training),
            sizes=sizes,
            held_out=held_out,
            sharpness=judge.sharpness(held_out),
            carried=carried_shares(trial, sizes, training),
        )
        return cls(_members(fits, shares), fitted)

    def with_graph(self, graph: Member) -> tuple[Member, ...]:
        """The members, with a newer graph in place of the first one."""
        first, *others = self.members
        return replace(graph, share=first.share), *others

    def scores_with(self, graph: Member) -> Array:
        members = self.with_graph(graph)
        blend = Blend.of(members, self.fitted.survey, self.fitted.sizes)
        return np.asarray(blend.soft_labels(members) - blend.offset)


def _members(fits: Fits, shares: list[float]) -> tuple[Member, ...]:
    return tuple(
        Member(name, title, fit.soft_labels, fit.system, share=share)
        for ((name, title), fit), share in zip(fits.items(), shares, strict=True)
    )


def _unjudged(fits: Fits, training: Training) -> FittedModel:
    targets, around = training.folds.targets, training.geometry.candidates[0]
    remoteness = None if training.is_table else Remoteness.among(around)
    return FittedModel(
        relevance=training.relevance,
        predictors={name: fit.predictor for (name, _), fit in fits.items() if fit.predictor},
        forest=training.forest,
        folds=training.folds,
        survey=training.survey,
        sizes=np.ones(targets.shape[1], np.float32),
        held_out=np.zeros(targets.shape),
        sharpness=1.0,
        carried=np.zeros(len(targets)),
        remoteness=remoteness,
        remote=remoteness.of(mean_distance(around)) if remoteness else 0.0,
    )


def _trial(fit: MemberFit, training: Training) -> Trial:
    survey, folds = training.survey, training.folds
    whole = survey.standardised(fit.soft_labels[survey.nodes])
    by_fold = [*map(survey.standardised, fit.by_fold)] or [whole] * len(folds.held())
    return Trial.of(whole, by_fold, fit.held_out, folds)


def _weighed(
    priors: list[float], trials: list[Trial], judge: Judge, training: Training
) -> tuple[list[float], Trial, Array]:
    """The members' shares, their blend's trial, and the classes' sizes."""
    shares = fit_shares(np.array(priors), np.array([one.held_out for one in trials]), judge)
    trial = Trial.mixed(shares, trials, training.folds)
    if not training.method.centre:
        return shares, trial, training.folds.targets.mean(axis=0, dtype=np.float32)
    return shares, trial, class_sizes(trial, judge)
