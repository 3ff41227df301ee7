import numpy as np
import pytest
from samples import first_of_each, islands, named

from jgcviz import Project
from jgcviz.core.quality.churn import Churn, Step


def get(tab, path):
    return tab.http.get(f"{tab.api}/{path}").json


def doubts(project):
    return {int(one.id): one.reason for one in project.review().itertuples()}


def test_a_flipped_label_is_listed_until_it_is_confirmed(project, open_tab):
    project.label(named(first_of_each(np.repeat([0, 1, 2], 60), 10)) | {"30": "c2"})
    assert next(iter(doubts(project).items())) == (30, "the other labels suggest c0")
    tab = open_tab()
    tab.send(tab.label(30, "c2", reviewed=True))
    assert 30 not in doubts(project)
    tab.send(tab.action("undo"))
    assert 30 in doubts(project)


def test_disagreements_and_conflicts_say_why(tmp_path):
    points, truth = islands()
    points[2] = points[1]
    with Project.create(tmp_path / "copies", points, labels=named(first_of_each(truth))) as project:
        project.label({"1": "c0", "2": "c1", "40": "c1"}, author="Ann")
        project.label({"40": "c2"}, author="Bo")
        found = doubts(project)
    assert found[40] == "Ann said c1, Bo said c2"
    assert found[1] == "an identical sample is labeled c1"
    assert found[2] == "an identical sample is labeled c0"


def test_a_step_counts_the_predictions_that_its_label_changed(project):
    churn, model = Churn(), project._workspace.model
    churn.see(model.settled())
    before = project.predictions()
    project.label({"30": "c2"})
    churn.see(model.current())
    churn.see(model.settled())
    after = project.predictions()
    changed = ((before.label != after.label) & (after.source == "model")).sum()
    project.undo()
    churn.see(model.settled())
    assert churn.steps() == [Step(1, changed)]
    assert changed > 0


def test_the_chart_is_flat_after_ten_labels_that_change_nothing(tmp_path):
    points, truth = islands()
    with Project.create(
        tmp_path / "easy", points, labels=named(first_of_each(truth, 5))
    ) as project:
        churn, flat = Churn(), []
        churn.see(project._workspace.model.settled())
        for row in range(10, 20):
            project.label({str(row): "c0"})
            churn.see(project._workspace.model.settled())
            flat.append(churn.is_flat())
    assert flat == [False] * 9 + [True]


@pytest.mark.parametrize("strategy", ["influence", "margin", "entropy", "random"])
def test_a_pair_narrows_the_queue(project, open_tab, strategy):
    tab = open_tab()
    project.label({"30": "c2"})
    snapshot = project._workspace.model.settled()
    one, other = get(tab, "insights")["pairs"][0]["classes"]
    rows = tab.queue(strategy=strategy, pair=f"{one},{other}")
    assert rows
    assert snapshot.between(one, other)[rows].all()


def test_a_bad_strategy_or_pair_is_named(open_tab):
    tab = open_tab()
    assert "no strategy 'luck'" in tab.post("queue", client="tab", strategy="luck")["error"]
    assert "two class ids" in tab.post("queue", client="tab", pair="1")["error"]


def test_every_model_can_be_chosen_and_a_refusal_changes_nothing(project, open_tab):
    tab = open_tab()
    form = get(tab, "model")
    first, second = (view["name"] for view in form["views"])
    for name, _ in form["models"]:
        spec = {"name": name, "n_neighbors": 7, "views_off": [first]}
        assert tab.post("model", model=spec)["spec"] == spec
        project.wait()
        assert [view["weight"] for view in get(tab, "model")["views"]] == [None, 1]
    assert "must stay on" in tab.post("model", model={"views_off": [first, second]})["error"]
    assert get(tab, "model")["spec"] == spec
