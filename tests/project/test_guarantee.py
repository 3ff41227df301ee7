import numpy as np
import pandas as pd
import pytest
from internals import serve
from samples import blobs, first_of_each, named, tickets
from scipy.stats import binomtest

from jgcviz import JgcvizError, Project
from jgcviz.core.quality.churn import Churn

VIEWS, TRUTH = blobs(per_class=200, spread=1.5)
NAMES = np.char.add("c", TRUTH.astype(str))


def answer(project, ids):
    project.label({one: NAMES[int(one)] for one in ids})


@pytest.fixture
def audited(tmp_path):
    with Project.create(tmp_path / "work", VIEWS, labels=named(first_of_each(TRUTH))) as project:
        answer(project, project.suggest(20))
        project.wait()
        answer(project, project.start_audit(150, seed=0))
        yield project


def test_a_target_is_reached_and_lapses_when_samples_are_added(audited, tmp_path):
    assert audited.to_reach(0.7) == []
    while due := audited.to_reach(0.95, seed=0):
        answer(audited, due)
    table = audited.predictions()
    assert (table.label == NAMES).mean() >= 0.95
    assert (table.source == "model").sum() > 100
    assert "at least 95% of all 600 labels" in audited.export(tmp_path / "out.csv")[-1]
    audited.add([view[::3] + 0.1 for view in VIEWS])
    assert "is not reached" in audited.export(tmp_path / "out.csv")[-1]


def reach(project, truth, accuracy=0.95):
    """Returns the ids that were asked."""
    asked = []
    while due := project.to_reach(accuracy, seed=0):
        project.label(truth[due].to_dict())
        asked += due
    return asked


def share_right(project, truth):
    table = project.predictions()
    return (table.label == truth[table.id].to_numpy()).mean()


@pytest.fixture
def proven(tmp_path):
    table, truth = tickets(900, errors=0.05)
    with Project.create(tmp_path / "work", table[:600], weak_labels="guess:sure") as project:
        assert 40 < len(reach(project, truth)) < 150
        yield project, table, truth


def test_a_new_batch_gets_its_own_small_audit(proven):
    project, table, truth = proven
    added = project.add(table[600:])
    asked = reach(project, truth)
    assert len(set(asked) & set(added)) > 0.8 * len(asked)
    assert len(asked) < 120
    assert "in each of 2 audits, at least 95% of all 900 labels" in str(project.report())
    assert share_right(project, truth) >= 0.95


@pytest.mark.parametrize("answers", [0, 3, 15, 20])
def test_a_later_audit_does_not_wipe_out_the_guarantee(proven, answers):
    project, _, truth = proven
    page, drawn = serve(project), project.start_audit(20, seed=1)
    ending = {"kind": "end_audit", "client": "a-1", "seq": 1}
    ending["audit"] = page.audit_state("")["open"]["id"]
    project.label(truth[drawn[:answers]].to_dict())
    page.deliver([ending])
    assert project.to_reach(0.95) == []
    assert str(project.report()).startswith("With 95% confidence, at least 95% of all 600")
    assert str(project.report()).count("%") == 2


def test_a_part_does_not_get_the_wholes_guarantee(proven, tmp_path):
    said = proven[0].export(tmp_path / "part.csv", among=["t0", "t1"])[-1]
    assert said.startswith("This file holds 2 of the 600 samples.")
    assert "does not hold for a part" in said


def test_a_later_audit_can_refute_it(proven):
    project = proven[0]
    project.label(dict.fromkeys(project.start_audit(30, seed=1), "something else"))
    assert "is not reached" in str(project.report())


@pytest.mark.parametrize("every", [1, 0.8])
def test_imported_labels_are_covered_unless_they_are_trusted(tmp_path, every):
    table, truth = tickets(400)
    given = table.guess[: int(400 * every)].set_axis(table.id[: int(400 * every)])
    with Project.create(tmp_path / "work", table[["id", "text"]], labels=given) as project:
        first = project.to_reach(0.95)
        assert np.mean([given.get(one, truth[one]) != truth[one] for one in first]) > 0.7
        project.trusts_imported = True
        reach(project, truth)
        assert str(project.report()).startswith(f"{len(given)} imported labels were declared")
        assert share_right(project, truth) < 0.9
        project.trusts_imported = False
        assert len(reach(project, truth)) < 200
        assert share_right(project, truth) >= 0.95


def test_the_interval_is_exact_and_the_export_has_what_was_audited(tmp_path):
    with Project.create(tmp_path / "work", VIEWS) as project:
        answer(project, ["0", "200", "400"])
        project.wait()
        before = project.predictions()
        answer(project, drawn := project.start_audit(100, seed=0))
        rows, report = [*map(int, drawn)], project.report()
        project.export(tmp_path / "out.csv", audited=True)
        project.export(tmp_path / "report.html")
        assert (project.predictions().label != before.label).drop(rows).any()
    right = int((before.label == NAMES)[rows].sum())
    assert report.accuracy == pytest.approx(tuple(binomtest(right, 100).proportion_ci()))
    table = pd.read_csv(tmp_path / "out.csv")
    assert table.label.drop(rows).tolist() == before.label.drop(rows).tolist()
    assert table.label[rows].tolist() == NAMES[rows].tolist()
    counts = {"unchecked": 497, "right": right, "wrong": 100 - right, "not audited": 3}
    assert table.check.value_counts().to_dict() == counts
    page = (tmp_path / "report.html").read_text("utf-8")
    assert f"{100 - right} wrong" in page
    assert page.count("<tr><td><b>") == 100 - right


def test_agreeing_with_the_model_afterwards_does_not_acquit_it(audited):
    table = audited.predictions().set_index("id")
    drawn = audited.start_audit(10, seed=1)
    audited.label({one: "c9" if one == drawn[0] else table.label[one] for one in drawn})
    audited.label({drawn[0]: table.label[drawn[0]]})
    report = audited.report()
    assert report.finding.wrong == sum(len(rows) for a, b, rows in report.cells() if a != b) == 1


def test_each_class_has_its_figures(audited):
    classes = audited.report().classes
    assert sorted(classes.index) == ["c0", "c1", "c2"]
    assert ((classes.share_low <= 1 / 3) & (classes.share_high >= 1 / 3)).all()
    for name in "share", "precision", "recall", "unfound":
        assert classes[name].between(classes[f"{name}_low"], classes[f"{name}_high"]).all()


@pytest.mark.parametrize("accuracy", [95, 0, "0.9", float("nan"), True])
def test_a_target_must_be_a_share(audited, accuracy):
    with pytest.raises(JgcvizError, match=r"such as 0\.95"):
        audited.to_reach(accuracy)


def test_the_report_stands_alone_and_keeps_text_as_text(audited, tmp_path):
    audited.add_class("<script>x</script>", "{{ 7 * 7 }} & more", author="<b>Ada")
    audited.label({"5": "c0"}, author="<b>Ada")
    audited.to_reach(0.5)
    audited.export(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    for part in "&lt;script&gt;x", "{{ 7 * 7 }} &amp; more", "&lt;b&gt;Ada", "at least 50% of all":
        assert part in page
    assert page.count("<circle") == 600
    assert not any(part in page for part in ("<script", "src=", "href=", str(tmp_path)))


def test_an_audit_is_due_long_after_the_last_class_and_stays_so_after_a_restart(make):
    views, truth = blobs(per_class=100, spread=0.1)
    project = make(views, named(first_of_each(truth)))
    model, due = project._workspace.model, []
    churn = Churn(model.cache, "key")
    for row in range(1, 24):
        churn.see(model.current())
        due.append(churn.is_due)
        project.label({str(row): "c0"})
    assert due == [False] * 20 + [True] * 3
    churn = Churn(model.cache, "key")
    assert churn.is_due
    project.label({"50": "new"})
    churn.see(model.current())
    assert not churn.is_due
