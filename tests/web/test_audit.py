import openpyxl
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from jgcviz import Project
from jgcviz.cli.export import export
from jgcviz.core.quality.audits import open_audit
from jgcviz.core.quality.report import Report
from jgcviz.core.quality.standing import Standing


def finding(project):
    workspace = project._workspace
    report = Report.of(Standing.of(workspace.book, workspace.model.current()))
    return report and report.finding


def begin(project, tab, size):
    """The audit's id, and each drawn row's frozen prediction."""
    project.trusts_imported = True
    predicted, audit = project.predictions().label, tab.post("audit", size=size)
    return audit["id"], {row: predicted[row] for row in audit["rows"]}


def test_an_audit_counts_answers_and_skips_and_can_be_undone(project, open_tab):
    tab = open_tab()
    audit, drawn = begin(project, tab, 6)
    wrong, skipped, *right = drawn
    assert not set(drawn) & {*tab.queue()}
    tab.send(*(tab.label(row, drawn[row], audit=audit) for row in right))
    tab.send(tab.label(wrong, "other", audit=audit))
    assert finding(project) is None
    tab.send(tab.action("skip_in_audit", audit=audit, row=skipped))
    found = finding(project)
    assert (found.right, found.wrong, found.skipped) == (4, 1, 1)
    assert (project.predictions().source == "human").sum() == 8
    tab.send(tab.action("undo"), tab.action("undo"))
    assert open_audit(project._workspace.book).waiting == [wrong, skipped]
    assert finding(project) is None


def test_an_audit_follows_renames_and_merges_and_counts_later_changes(project, open_tab):
    tab = open_tab()
    before = project.predictions()
    audit, drawn = begin(project, tab, 30)
    swapped = {"c0": "c1", "c1": "c0", "c2": "c2"}
    tab.send(*(tab.label(row, swapped[name], audit=audit) for row, name in drawn.items()))
    project.wait()
    after = project.predictions()
    changed = ((after.label != before.label) & (after.source == "model")).sum()
    assert f" {changed} unchecked labels have changed" in str(project.report())
    tab.send(tab.action("rename_class", name="cat", **{"class": 0}))
    tab.send(tab.action("rename_class", name="cat", **{"class": 1}))
    assert finding(project).right == 30


def test_ending_early_keeps_the_size_and_a_late_answer_still_counts(project, open_tab):
    tab = open_tab()
    audit, drawn = begin(project, tab, 10)
    first, late, *_ = drawn
    assert "under way" in tab.post("audit", size=5)["error"]
    tab.send(tab.label(first, drawn[first], audit=audit), tab.action("end_audit", audit=audit))
    tab.send(tab.label(late, drawn[late], audit=audit))
    assert (finding(project).right, finding(project).skipped) == (2, 8)
    assert project.predictions().source[late] == "human"


@pytest.mark.parametrize("size", [0, 181])
def test_an_impossible_size_is_refused(open_tab, size):
    assert "from 1 to 180" in open_tab().post("audit", size=size)["error"]


def test_a_preview_holds_nothing_from_the_model(open_tab):
    tab = open_tab()
    [preview] = tab.post("previews", rows=[5])
    assert {name for name, value in preview.items() if value} == {"row", "id", "cells"}


@pytest.mark.parametrize("ending", ["xlsx", "parquet"])
def test_the_result_goes_with_an_export_that_still_reads_back(project, open_tab, tmp_path, ending):
    tab, path = open_tab(), tmp_path / f"out.{ending}"
    audit, drawn = begin(project, tab, 5)
    tab.send(*(tab.label(row, name, audit=audit) for row, name in drawn.items()))
    assert "5 right" in tab.http.get(f"{tab.api}/export").headers["Jgcviz-Audit"]
    said = CliRunner().invoke(export, [str(tmp_path / "work"), "-o", str(path)]).stderr
    if ending == "xlsx":
        stored = openpyxl.load_workbook(path)["audit"]["A1"].value
    else:
        stored = pq.read_schema(path).metadata[b"jgcviz.audit"].decode()
    assert "5 right, 0 wrong" in stored
    assert stored in said
    views = [view.values for view in project._workspace.dataset.views]
    with Project.create(tmp_path / "again", views, labels=path) as again:
        table = again.predictions()
    assert table.label[table.source == "human"].to_dict().items() >= drawn.items()
