import numpy as np
import pytest
from samples import blobs, first_of_each, named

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
    assert len(audited.to_reach(0.95)) > len(audited.to_reach(0.8))
    while due := audited.to_reach(0.95):
        assert "is not reached" in str(audited.report())
        answer(audited, due)
    table = audited.predictions()
    assert (table.label == NAMES).mean() >= 0.95
    assert (table.source == "model").sum() > 100
    assert "at least 95% of all 600 labels" in audited.export(tmp_path / "out.csv")[-1]
    added = audited.add([view[::3] + 0.1 for view in VIEWS])
    assert len(set(audited.to_reach(0.95)) & set(added)) > 170
    assert "is not reached" in audited.export(tmp_path / "out.csv")[-1]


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
