"""The default model under labels that are no random sample."""

from dataclasses import replace

import numpy as np
import pytest
from samples import first_of_each, named

from jgcviz import AutoJGC, Project
from jgcviz.evidence import Evidence
from jgcviz.schema import ViewKind
from jgcviz.solvers.default.crowding import label_weights
from jgcviz.solvers.default.method import Default
from jgcviz.solvers.disputes import disputed_labels
from jgcviz.solvers.names import NamePrior

ENCODED = [ViewKind.ENCODED]


def embeddings(classes=4, per_class=150, noise=2.5, seed=0):
    """Each class has three subtopics, as texts do."""
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(classes), per_class)
    subtopic = truth * 3 + np.arange(len(truth)) % 3
    centres, subtopics = rng.normal(size=(classes, 60)), rng.normal(size=(3 * classes, 60))
    points = centres[truth] + subtopics[subtopic] + rng.normal(0, noise, (len(truth), 60))
    return points.astype(np.float32), truth


def learned_and_scores(geometry, labels):
    learned = Default().learn(geometry, Evidence.of_labels(labels))
    return learned, learned.scores(geometry.reached(labels))


POINTS, TRUTH = embeddings()
GEOMETRY = Default().geometry([POINTS], None, ENCODED)


@pytest.mark.parametrize("confirmed", range(4))
def test_sixty_answers_in_one_class_cost_at_most_a_point(confirmed):
    labels = first_of_each(TRUTH, 3)
    before = learned_and_scores(GEOMETRY, labels)[1]
    surest = np.argsort(-before.confidence * (before.predicted == confirmed) * (labels < 0))[:60]
    labels[surest] = TRUTH[surest]
    after = np.where(labels < 0, learned_and_scores(GEOMETRY, labels)[1].predicted, labels)
    assert np.mean(after == TRUTH) >= np.mean(before.predicted == TRUTH) - 0.01


def test_a_label_in_a_crowd_counts_less_than_one_that_stands_alone():
    labels = np.full(len(TRUTH), -1)
    labels[0:150:3], labels[[3, 300]] = 0, 2
    weights = label_weights(GEOMETRY, labels)
    assert weights[300] == pytest.approx(1)
    assert weights[3] < 0.25


def test_probabilities_are_true_with_many_classes():
    points, truth = embeddings(classes=40, per_class=30, noise=2)
    labels = np.where(np.random.default_rng(0).random(len(truth)) < 0.15, truth, -1)
    scores = learned_and_scores(Default().geometry([points], None, ENCODED), labels)[1]
    right = np.mean((scores.predicted == truth)[labels < 0])
    assert right < 0.9
    assert scores.confidence[labels < 0].mean() == pytest.approx(right, abs=0.05)


def test_what_is_unlike_everything_gets_a_low_probability_in_the_data_and_after_it():
    points, truth = embeddings(noise=1)
    odd = np.random.default_rng(1).normal(0, 2, (11, 60))
    labels = np.append(first_of_each(truth, 10), [-1])
    model = AutoJGC(kinds=ENCODED).fit(np.vstack([points, odd[:1]]), labels)
    assert model.predict_proba(odd[1:]).max() < 0.5
    assert model.label_distributions_[-1].max() < 0.5
    assert np.median(model.predict_proba(points).max(axis=1)) > 0.9


def test_labels_from_one_site_carry_over_to_another():
    rng, truth = np.random.default_rng(0), np.repeat(np.arange(30), 8)
    site = np.arange(len(truth)) % 8
    shifts = rng.normal(0, 1.2, (8, 80))
    points = rng.normal(size=(30, 80))[truth] + shifts[site] + rng.normal(0, 1, (len(truth), 80))
    labels = np.where(site < 2, truth, -1)
    taught, alone = (
        np.mean(AutoJGC(kinds=ENCODED, self_training=on).fit(points, labels).transduction_ != truth)
        for on in (True, False)
    )
    assert taught < alone / 2


def test_few_right_labels_are_disputed_even_if_they_are_the_hard_cases():
    labels = first_of_each(TRUTH, 3)
    for _ in range(3):
        margin = learned_and_scores(GEOMETRY, labels)[1].margin
        hardest = np.argsort(np.where(labels < 0, margin, np.inf))[:40]
        labels[hardest] = TRUTH[hardest]
    disputes = disputed_labels(learned_and_scores(GEOMETRY, labels)[0], labels)
    assert len(disputes) <= 0.05 * np.count_nonzero(labels >= 0)


def test_a_slip_that_many_samples_follow_is_asked_again():
    points, truth = embeddings(noise=1)
    labels = first_of_each(truth, 2)
    labels[2] = 1  # the only label in its subtopic
    learned = learned_and_scores(Default().geometry([points], None, ENCODED), labels)[0]
    first = disputed_labels(learned, labels)[0]
    assert (first.node, first.preferred) == (2, 0)
    assert first.carried > 0.02


def test_names_expose_a_slip_in_a_class_with_no_other_label():
    points, truth = embeddings(noise=1)
    labels = np.where(truth < 3, first_of_each(truth, 3), -1)
    labels[10] = 3
    learned = learned_and_scores(Default().geometry([points], None, ENCODED), labels)[0]
    names = NamePrior.of(range(4), [np.eye(4)[truth]], learned.initial_affinity)
    held_out = names.tested(learned, Evidence.of_labels(labels)).held_out
    assert [(one.node, one.preferred) for one in disputed_labels(learned, labels, held_out)] == [
        (10, 0)
    ]


def test_an_added_sample_that_is_unlike_everything_is_doubted_before_it_is_learned(tmp_path):
    points, truth = embeddings(noise=1)
    odd = np.random.default_rng(1).normal(0, 2, (1, 60))
    widen = np.random.default_rng(2).normal(size=(60, 400))  # a narrow array is taken for a table
    points, labels = points @ widen, named(first_of_each(truth, 10))
    with Project.create(tmp_path / "work", points, labels=labels) as project:
        project.wait()
        before = project._workspace.model.settled()
        project.add(np.vstack([points[:1] + 0.1, odd @ widen]))
        grown = replace(before, fit=before.fit.covering(project._workspace.dataset))
    of_usual, of_odd = grown.row_scores.confidence[-2:]
    assert of_odd < 0.5 < of_usual
