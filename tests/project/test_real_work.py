"""What texts and mixed tables ask of the default model, as a user of `Project` sees it."""

import numpy as np
import pandas as pd
import pytest
from samples import blobs, first_of_each, named

from benchmarks.real_work_protocol import calibration_error
from jgcviz import AutoJGC, Project
from jgcviz.core.inspection.model_account import account_of
from jgcviz.queries.queue import Strategy


@pytest.fixture
def create(tmp_path):
    projects = []

    def create(sources, labels=None, **options):
        folder = tmp_path / str(len(projects))
        projects.append(Project.create(folder, sources, labels=labels, **options))
        projects[-1].wait()
        return projects[-1]

    yield create
    for project in projects:
        project.close()


def predicted(project):
    project.wait()
    return project.predictions().label.str[1:].fillna("-1").astype(int).to_numpy()


def answer(project, truth, count):
    for _ in range(count // 10):
        project.label({one: f"c{truth[int(one)]}" for one in project.suggest(10)})


def tickets(count=300, telling=3):
    """Texts with some words of their class among common ones."""
    rng, truth = np.random.default_rng(0), np.arange(count) % 3
    words = [[f"{'abc'[c]}{w}x" for w in rng.integers(0, 12, telling)] for c in truth]
    return [" ".join([*own, *(f"w{w}" for w in rng.integers(0, 80, 6))]) for own in words], truth


def noise_table(count, columns=15):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(count, columns))).add_prefix("f")


@pytest.mark.parametrize("kind", ["text", "text and side columns", "table"])
def test_an_empty_sample_is_never_asked_has_no_class_and_sways_nothing(create, kind):
    texts, truth = tickets()
    frame = pd.DataFrame(blobs(100)[0][1]) if kind == "table" else pd.DataFrame({"text": texts})
    empty = np.arange(300) % 20 == 19
    frame.loc[empty] = np.nan if kind == "table" else " "
    if "side" in kind:
        frame = frame.assign(day="2024-01-01", size=np.arange(300) % 7)
    project = create(frame, named(first_of_each(truth, 4)))
    before = project.predictions()
    assert (before.source == "none").tolist() == empty.tolist()
    for strategy in Strategy:
        assert not empty[np.array(project.suggest(300, strategy=strategy), int)].any()
    project.label({"19": "c0"})
    project.wait()
    after = project.predictions()
    assert after.label[19] == "c0"
    pd.testing.assert_frame_equal(after.drop(19), before.drop(19))


@pytest.mark.parametrize("strategy", Strategy)
def test_near_copies_are_offered_once(create, strategy):
    texts, truth = tickets(200, telling=12)
    texts += [f"{texts[50]} {number}" for number in range(1000, 1045)]
    project = create(pd.DataFrame({"text": texts}), named(first_of_each(truth, 2)))

    def copies_offered():
        return sum(
            one == "50" or int(one) >= 200 for one in project.suggest(245, strategy=strategy)
        )

    assert copies_offered() == 1
    project.label({"50": "c2"})
    assert copies_offered() == 0
    project.label({str(row): f"c{truth[row]}" for row in range(200)})
    assert copies_offered() == 1  # nothing else is left


def test_side_columns_count_only_as_far_as_they_help(create):
    texts, truth = tickets()
    frame, labels = pd.DataFrame({"text": texts}), named(first_of_each(truth, 12))
    alone = predicted(create(frame, labels)) == truth
    beside_noise = predicted(create(frame.join(noise_table(300)), labels)) == truth
    assert beside_noise.mean() >= alone.mean() - 0.02
    babble = pd.DataFrame({"text": tickets(telling=0)[0], "desk": [f"d{c}" for c in truth]})
    project = create(babble.assign(city=list("xy") * 150), labels)
    assert (predicted(project) == truth).mean() > 0.95


def test_the_graph_learns_which_columns_matter_and_the_card_names_them(create):
    frame = noise_table(600).assign(plan=list("abc") * 200, area=list("xy") * 300)
    truth = ((frame.f3 > 0) & (frame.plan != "a")).to_numpy(int)
    project = create(frame, named(first_of_each(truth, 40)))
    assert (predicted(project) == truth).mean() > 0.95
    snapshot = project._workspace.model.settled()
    graphs, across = snapshot.fit.learned.graphs, truth[:, None] != truth
    assert graphs[-1].toarray()[across].sum() < 0.7 * graphs[0].toarray()[across].sum()
    account = dict(account_of(snapshot))
    assert account["Telling columns"] == "f3, plan"
    assert account["Decided by"].startswith(("rules on columns", "likeness to labels"))


def test_a_mix_of_categories_that_has_no_label_still_gets_a_class(create):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(list("abc"), 900) for name in ("plan", "area", "desk")})
    truth = (frame.plan == "a").to_numpy(int)
    assert (predicted(create(frame, named(first_of_each(truth, 7)))) == truth).mean() > 0.95


def test_a_gap_can_carry_meaning(create):
    frame, truth = noise_table(300, 6), np.arange(300) % 2
    frame.loc[truth == 1, "f0"] = np.nan
    assert (predicted(create(frame, named(first_of_each(truth, 10)))) == truth).mean() > 0.97


def test_a_class_of_two_percent_is_found_and_kept(create):
    [points], truth = blobs(per_class=500, classes=3, spread=0.9, widths=(12,))
    points, truth = points[:1020], truth[:1020]
    project = create(points, named(np.where(truth < 2, first_of_each(truth), -1)))
    answer(project, truth, 80)
    found = predicted(project) == 2
    assert found[truth == 2].sum() >= 16
    assert found.sum() <= 24


def test_no_class_swallows_the_others_where_they_overlap(create):
    rng, truth = np.random.default_rng(0), np.array([0, 0, 1, 2] * 200)
    letters = rng.integers(0, 4, (800, 40))
    letters[:, :4] = np.where(rng.random((800, 4)) < 0.7, truth[:, None], letters[:, :4])
    project = create(pd.DataFrame(np.array(list("ACGT"))[letters]), named(first_of_each(truth)))
    answer(project, truth, 50)
    labels = predicted(project)
    assert min((labels[truth == one] == one).mean() for one in range(3)) > 0.7


def test_probabilities_hold_for_labels_from_the_queue(create):
    errors = []
    for seed, spread in enumerate([1.0, 1.5, 2.0, 2.5]):
        views, truth = blobs(per_class=300, spread=spread, seed=seed)
        project = create(views, named(first_of_each(truth)))
        answer(project, truth, 150)
        is_right, table = predicted(project) == truth, project.predictions(probabilities=True)
        rest, top = table.source == "model", table.filter(like="probability:").max(axis=1)
        np.testing.assert_allclose(table.confidence, top, atol=1e-5)
        errors.append(calibration_error(top[rest].to_numpy(), is_right[rest]))
    assert np.mean(errors) < 0.06


@pytest.mark.parametrize("as_table", [False, True])
def test_the_public_estimator_gives_what_a_project_gives(create, as_table):
    views, truth = blobs(per_class=200, spread=1.8)
    if as_table:
        views = [np.hstack(views)]
        views[0][::7, 2] = np.nan
    unseen = [view[1::2] for view in views], truth[1::2]
    views, truth = [view[::2] for view in views], truth[::2]
    labels = first_of_each(truth, 12)
    table = create(views, named(labels)).predictions(probabilities=True)
    model = AutoJGC().fit(views, labels)
    assert table.label.tolist() == [f"c{one}" for one in model.transduction_]
    chances = table.filter(like="probability:").to_numpy()[labels < 0]
    np.testing.assert_allclose(model.label_distributions_[labels < 0], chances, atol=1e-4)
    assert ("trees" in model.shares_) == as_table
    accuracy = (model.transduction_ == truth)[labels < 0].mean()
    assert model.score(*unseen) > accuracy - 0.08
