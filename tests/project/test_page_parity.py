"""All that the page can do to a project, from Python."""

import pandas as pd
import pytest
from samples import blobs, first_of_each, named

from jgcviz import JgcvizError, Project

VIEWS, Y = blobs(per_class=60)
SEEDS = named(first_of_each(Y, 10))


def test_each_change_of_a_class_is_one_action(make):
    project = make(VIEWS, SEEDS)
    project.add_class("owl", "Hunts at night")
    project.rename_class("c0", "cat")
    project.merge_classes("c1", "cat")
    assert project.predictions().label[[0, 60]].tolist() == ["cat", "cat"]
    project.delete_class("c2")
    history = [project.classes]
    while len(history) < 5 and project.undo():
        history.append(project.classes)
    assert history == [
        ["cat", "owl"],
        ["cat", "c2", "owl"],
        ["cat", "c1", "c2", "owl"],
        ["c0", "c1", "c2", "owl"],
        ["c0", "c1", "c2"],
    ]


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("add_class", ["c0"], "already"),
        ("add_class", ["owl", "x" * 2001], "limit is 2,000"),
        ("rename_class", ["c0", "c1"], "already"),
        ("rename_class", ["owl", "c9"], "no class named 'owl'"),
        ("merge_classes", ["c0", "owl"], "no class named 'owl'"),
        ("merge_classes", ["c0", "c0"], "into itself"),
        ("delete_class", ["owl"], "no class named 'owl'"),
        ("explain", ["none"], "no sample with the id"),
        ("start_audit", [2.5], "from 1 to 150"),
        ("report", [], "No audit has been finished"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(make, method, arguments, cause):
    project = make(VIEWS, SEEDS)
    with pytest.raises(JgcvizError, match=cause):
        getattr(project, method)(*arguments)
    assert project.classes == ["c0", "c1", "c2"]


def test_an_explanation_speaks_of_ids_and_names(make):
    why = make(VIEWS, SEEDS, ids=[*map(str, range(179)), "last"]).explain("last")
    assert why.label == why.neighbours.label[0] == why.labels.label[0] == "c2"
    assert set(why.labels.id) <= set(SEEDS)
    assert why.views.view.tolist() == ["v0", "v1"]


def test_labels_answer_an_audit_in_any_grouping(make, tmp_path):
    project = make(VIEWS, SEEDS)
    first, *others = asked = project.start_audit(20, seed=1)
    assert asked == make(VIEWS, SEEDS).start_audit(20, seed=1)
    predicted = project.predictions().set_index("id").label
    project.label({sample: predicted[sample] for sample in others} | {"0": "c0"})
    with pytest.raises(JgcvizError, match="No audit"):
        project.report()
    project.label({first: "owl"})
    low, high = project.report().accuracy
    assert low < 0.95 < high
    [statement] = project.export(tmp_path / "labels.csv")
    assert "19 right, 1 wrong" in statement == str(project.report())
    assert (pd.read_csv(tmp_path / "labels.csv").source == "human").sum() == 50


def test_a_reader_beside_the_writer_changes_nothing(make):
    with Project.open(make(VIEWS, SEEDS).folder, read_only=True) as reader:
        assert reader.suggest()
        with pytest.raises(JgcvizError, match="read-only"):
            reader.label({"20": "c0"})
    assert reader.suggest()
