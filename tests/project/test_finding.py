import datetime
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from internals import serve
from PIL import Image
from samples import blobs, first_of_each, named
from scipy import sparse

from jgcviz import JgcvizError, Project
from jgcviz.arrays import UNLABELED
from jgcviz.evidence import Evidence
from jgcviz.solvers.names import NamePrior, says_something
from jgcviz.solvers.scores import Scores

TEXTS = [
    "My card was LOST on the train",
    "The card is lost again, sadly",
    "I lost my way to the bank",
    "What is the exchange rate today?",
    "The rate is 5% (or so) [sic]",
    "Exchange my euros for me please",
]


@pytest.fixture
def tickets(tmp_path):
    days = [datetime.date(2026, 1, day) for day in range(1, 7)]
    frame = pd.DataFrame({"id": list("abcdef"), "text": TEXTS, "day": days})
    frame = frame.assign(amount=[5, 10, None, 200, 30, 9], channel=["chat", "mail", None] * 2)
    roles = {"text": "text", "channel": "shown", "amount": "shown", "day": "shown"}
    with Project.create(tmp_path / "work", frame, roles=roles) as project:
        yield project


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ({"text": "lost CARD"}, "ab"),
        ({"text": '"card is lost"'}, "b"),
        ({"text": "5% (or"}, "e"),
        ({"text": ".*"}, ""),
        ({"text": "card, lost?"}, "ab"),
        ({"text": '"train'}, "a"),
        ({"text": "?"}, "d"),
        ({"text": "lost", "limit": 2}, "ab"),
        ({"where": {"channel": "chat"}}, "ad"),
        ({"where": {"channel": ["mail", None]}}, "bcef"),
        ({"where": {"amount": (9, 30)}}, "bef"),
        ({"where": {"amount": (None, 9)}}, "af"),
        ({"where": {"day": ("2026-01-05", None)}}, "ef"),
        ({"text": "lost", "where": {"channel": "mail", "amount": (6, None)}}, "b"),
    ],
)
def test_words_and_filters_combine(tickets, asked, found):
    assert tickets.find(**asked) == list(found)


def test_labels_are_found_by_class_source_and_author(tickets):
    tickets.label({"a": "lost"}, author="Ada")
    tickets.label({"d": "rate"}, author="Bo")
    assert tickets.find(where={"source": "human"}) == ["a", "d"]
    assert tickets.find(where={"author": "Bo"}) == ["d"]
    table = tickets.predictions()
    assert tickets.find(where={"label": "lost"}) == list(table.id[table.label == "lost"])


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"where": {"colour": 1}}, "no column 'colour'"),
        ({"where": {"amount": "many"}}, "'amount' holds"),
        ({"where": {"label": "owl"}}, "no class named 'owl'"),
        ({"like": ["z"]}, "no sample with the id 'z'"),
        ({"limit": -1}, "limit must"),
    ],
)
def test_a_wrong_question_names_its_cause(tickets, asked, cause):
    with pytest.raises(JgcvizError, match=cause):
        tickets.find(**asked)


def test_the_truth_cannot_be_searched(tmp_path):
    frame = pd.DataFrame({"text": TEXTS, "truth": ["zebra", "yak"] * 3})
    with Project.create(tmp_path / "work", frame, truth="truth") as project:
        assert project.find("zebra") == []
        with pytest.raises(JgcvizError, match="no column 'truth'"):
            project.find(where={"truth": "yak"})


def test_likeness_and_seeking_stay_within_a_class(make):
    views, truth = blobs(per_class=40)
    project = make(views, named(first_of_each(truth)))
    example = str(np.flatnonzero(truth == 2)[5])
    alike = project.find(like=[example], limit=10)
    assert example not in alike
    assert truth[[*map(int, alike)]].tolist() == [2] * 10
    assert truth[[*map(int, project.suggest(5, seeking="c1"))]].tolist() == [1] * 5
    assert set(project.suggest(3, among=alike)) < set(alike)


@pytest.mark.parametrize("name", ["3", "misc", "class B", "Other", "cluster_12"])
def test_empty_names_say_nothing(name):
    assert not says_something(name)
    assert says_something(f"{name} refund")


def blended(prior, own, given):
    return prior.blend(own, Evidence.of_labels(given), prior.classes).scores(own, prior.fit)


def test_names_predict_alone_and_give_way_to_labels():
    by_name = np.arange(200) % 2
    prior = NamePrior.of([0, 1], [np.eye(2)[by_name]], sparse.eye_array(200, format="csr"))
    nothing = Scores(np.zeros((200, 0)), np.zeros(0, int), np.zeros(200, bool))
    given = np.full(200, UNLABELED)
    assert (blended(prior, nothing, given).predicted == by_name).all()
    given[:20] = 1 - by_name[:20]
    own = Scores(np.eye(2)[1 - by_name], np.arange(2), np.ones(200, bool))
    assert (blended(prior, own, given).predicted == 1 - by_name).all()
    share = prior.blend(own, Evidence.of_labels(given), prior.classes).share
    assert share == pytest.approx(prior.worth / (prior.worth + 10))


def test_twelve_names_and_sixty_labels_of_one_class_give_numbers_to_the_clearest_samples():
    by_name = np.arange(1200) % 12
    cosines = np.eye(12)[by_name] + np.random.default_rng(0).normal(0, 0.05, (1200, 12))
    prior = NamePrior.of(range(12), [cosines], sparse.eye_array(1200, format="csr"))
    prior = NamePrior(prior.classes, 2 * prior.fit)  # so clear that the other shares round away
    given = np.where((by_name == 0) & (np.arange(1200) < 720), 0, UNLABELED)
    own = Scores(np.ones((1200, 1)), np.arange(1), np.ones(1200, bool))
    scores = blended(prior, own, given)
    assert np.isfinite(scores.values).all()
    assert (scores.predicted == by_name).all()


@pytest.mark.parametrize(("options", "side"), [({}, 900), ({"picture_size": 400}, 400)])
def test_a_project_keeps_a_copy_to_zoom_into(tmp_path, options, side):
    (photos := tmp_path / "photos").mkdir()
    for shade in range(3):
        Image.new("RGB", (900, 600), (80 * shade, 0, 0)).save(photos / f"{shade}.jpg")
    with Project.create(tmp_path / "work", photos, **options) as project:
        assert Image.open(BytesIO(serve(project).picture(1, large=True)[0])).width == side
