from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import blobs, first_of_each, islands

from jgcviz.evidence import Evidence
from jgcviz.solvers.alternation import JgcMfme
from jgcviz.solvers.engine import Engine
from jgcviz.solvers.fixed_graphs import Fme, Gfhf, Lgc, Relish

MODELS = {
    "jgc": JgcMfme(preprocess=None),
    "jgc without the linear term": JgcMfme(mu=0, preprocess=None),
    "fme": Fme(preprocess=None),
    "relish": Relish(beta=0.1, preprocess=None),
    "lgc": Lgc(alpha=0.9, preprocess=None),
    "gfhf": Gfhf(preprocess=None),
}
DATA = {"connected": np.hstack(blobs(per_class=20)[0]), "islands": islands(20)[0]}
ACTIONS = st.lists(
    st.dictionaries(st.sampled_from(range(0, 60, 7)), st.integers(-1, 3), min_size=1, max_size=5),
    min_size=1,
    max_size=12,
)


def system_for(points, method):
    labels = first_of_each(np.arange(len(points)) % 3)
    return method.learn(method.geometry([points]), Evidence.of_labels(labels)).system


def dense_matrix(system, labels):
    A = system.smoothness.toarray() + system.clamps * system.label_weight * np.diag(labels >= 0)
    if system.shrinkage is not None:
        A += np.diag(system.shrinkage)
    if system.basis is not None:
        A += system.linear_weight * (np.eye(len(A)) - system.basis @ system.basis.T)
    return A


def assert_fresh(engine, labels):
    assert set(engine.classes) == set(labels) - {-1}
    right = engine.system.label_weight * (labels[:, None] == engine.classes)
    expected = np.linalg.lstsq(dense_matrix(engine.system, labels), right, rcond=1e-12)[0]
    np.testing.assert_allclose(engine.soft_labels, expected, atol=1e-5)


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("model", MODELS)
@given(actions=ACTIONS)
def test_any_sequence_of_updates_equals_a_fresh_solve(model, data, actions):
    labels = np.full(60, -1)
    engine = Engine(system_for(DATA[data], MODELS[model]), labels)
    for action in actions:
        labels[list(action)] = list(action.values())
        engine.update(labels)
        assert_fresh(engine, labels)


def test_small_changes_are_steps_and_long_runs_are_folded_in():
    views, truth = blobs(per_class=80)
    labels = first_of_each(truth)
    engine = Engine(system_for(np.hstack(views), MODELS["jgc"]), labels)
    inverses = [engine.inverse]
    for node in np.random.default_rng(0).permutation(240)[:200]:
        labels[node] = truth[node]
        engine.update(labels)
        inverses.append(engine.inverse)
    assert len(set(inverses)) == 2
    assert_fresh(engine, labels)
    labels[:100] = 1
    engine.update(labels)
    assert_fresh(engine, labels)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("cells", [None, np.arange(60) % 7, np.arange(60)], ids=np.size)
def test_columns_follow_the_labels(model, cells):
    labels = first_of_each(np.arange(60) // 20)
    engine = Engine(replace(system_for(DATA["connected"], MODELS[model]), cells=cells), labels)
    nodes = np.array([3, 25, 40])
    engine.columns(nodes)
    labels[[5, 20]] = 1, -1
    engine.update(labels)
    expected = np.linalg.inv(dense_matrix(engine.system, labels))[nodes]
    np.testing.assert_allclose(engine.columns(nodes), expected, atol=1e-7)
    assert_fresh(engine, labels)
