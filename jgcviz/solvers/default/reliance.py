"""How much of the predictions rests on each single label."""

import numpy as np

from jgcviz.arrays import Array
from jgcviz.solvers.default.sizes import sized
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.default.trial import Trial


def carried_shares(trial: Trial, sizes: Array, training: Training) -> Array:
    """For each label in the folds, the share of the samples that would leave its class without it.

    A sample that leaves a class when a fold is held out counts for its nearest label in that class.
    """
    folds, features = training.folds, training.inputs.features
    predicted, answers = sized(trial.whole, sizes).argmax(axis=1), folds.targets.argmax(axis=1)
    carried = np.zeros(len(answers))
    for held, z_scores in zip(folds.held(), trial.by_fold, strict=True):
        leaves = sized(z_scores, sizes).argmax(axis=1) != predicted
        leaves &= np.isin(predicted, answers[held])
        labeled = features[folds.nodes[held]]
        distances = (labeled**2).sum(axis=1) - 2 * features[
            training.survey.nodes[leaves]
        ] @ labeled.T
        distances[predicted[leaves, None] != answers[held]] = np.inf
        carried[held] = np.bincount(distances.argmin(axis=1), minlength=len(held))
    return carried / len(predicted)
