"""An audit's samples, and those that wait for a second opinion, show nowhere with a class."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from internals import serve

from jgcviz.core.exports.exporting import Contents
from jgcviz.core.inspection.frames import Marking
from jgcviz.core.inspection.heatmaps import Show
from jgcviz.core.search.query import CLASS, Condition, Query

EVERY_ROW = set(range(180))
BY_ANN = [10, 11, 12, 70, 71, 130]


@pytest.fixture
def page(project):
    return serve(project)


def act(page, author, kind, **details):
    action = {"kind": kind, "client": f"{author}-{kind}", "seq": 1, "author": author}
    assert "refused" not in page.deliver([action | details])["results"][0]


@pytest.fixture(params=["audit", "second opinion"])
def hidden(request, project, page):
    """From Bob. Ann's last label is wrong."""
    if request.param == "audit":
        return set(map(int, project.start_audit(30, seed=1)))
    act(page, "ann", "share_twice", percent=100)
    project.label({str(row): f"c{row // 60}" for row in BY_ANN[:-1]} | {"130": "c0"}, author="ann")
    project.wait()
    return set(BY_ANN)


def rows_on_map(project, page, person):
    page.frame(person, "a", Marking("labels"), ("", ""))
    project._workspace.maps.drawing.wait()
    return set(page.frame(person, "a", Marking("labels"), ("", ""))[1][0].tolist())


def test_no_part_of_the_page_shows_a_hidden_sample(project, page, hidden):
    shown = EVERY_ROW - hidden
    assert rows_on_map(project, page, "bob") == shown
    assert set(page.find("bob", Query(), "-@probability")[0]) == shown
    assert set(page.find("bob", Query(where=(Condition(CLASS, (0, 1, 2)),)))[0]) == shown
    assert set(page.find("bob", Query(like=(min(shown),)))[0]) <= shown
    assert len(page.find("bob", Query(like=(min(hidden),)))[0]) == 0
    assert sum(count for _, count in page.choices("bob", CLASS)["values"]) == len(shown)
    assert (
        set(np.flatnonzero(np.array(page.colours("bob", "@probability")["places"]) >= 0)) == shown
    )
    for show in Show:
        found = page.heatmaps("bob", show=show, classes=[0], rows=[*EVERY_ROW], sample="13")
        assert set(found.side.rows or ()) <= shown
    for row in EVERY_ROW:
        card = page.card("bob", row)
        assert {one.row for one in card.nearest} <= shown
        assert (card.predicted is None and card.label is None) == (row in hidden)
    for row in 13, 72, 131, min(hidden):
        why = page.explanation("bob", row)
        assert why is None if row in hidden else {one.row for one in why.neighbours} <= shown


def test_a_hidden_sample_is_not_called_empty(page, hidden):
    [note] = page.heatmaps("bob", show=Show.NEIGHBOURHOOD, rows=[min(hidden)]).notes
    assert "hidden" in note


@pytest.mark.parametrize("format", ["csv", "npz"])
def test_an_export_warns_that_it_holds_hidden_samples(page, hidden, format):
    assert "blindly" in page.download("bob", BytesIO(), format, Query(), Contents())[0]


def test_a_filtered_export_leaves_hidden_samples_out(page, hidden):
    query, file = Query(where=(Condition(CLASS, (0, 1, 2)),)), BytesIO()
    assert page.download("bob", file, "csv", query, Contents()) == []
    assert set(pd.read_csv(BytesIO(file.getvalue()))["id"]) == EVERY_ROW - hidden


def test_a_new_feature_would_find_no_prediction_for_a_hidden_sample(page, hidden):
    snapshot = page._visible_to("bob").snapshot
    for scores in snapshot.scores, snapshot.own:
        assert set(snapshot.rows[scores.reached]) == EVERY_ROW - hidden


def test_the_study_leaves_hidden_samples_off_its_maps(project, page, hidden):
    page.studies.start(["lgc"], counts=[1], splits=1)
    page.studies.job.wait()
    assert set(map(int, page.study_findings("bob").drawn_ids)) == EVERY_ROW - hidden


@pytest.mark.parametrize("hidden", ["second opinion"], indirect=True)
def test_a_second_opinion_is_hidden_from_the_second_person_until_it_is_given(project, page, hidden):
    def in_review(person):
        page.insights(person)
        page._reviewer.job.wait()
        return {one.row for one in page.insights(person)["review"]} & hidden

    assert in_review("ann")
    assert not in_review("bob")
    assert rows_on_map(project, page, "ann") == EVERY_ROW
    act(page, "bob", "label", groups=[{"name": "c2", "rows": [130]}], second=True)
    project.wait()
    assert in_review("bob") == {130}
    assert rows_on_map(project, page, "bob") == EVERY_ROW - hidden | {130}


@pytest.mark.parametrize("hidden", ["second opinion"], indirect=True)
def test_the_routes_know_the_person_by_the_author(open_tab, hidden):
    tab = open_tab(author="bob")

    def label_shown_to(author):
        return tab.http.get(f"{tab.api}/samples/70", query_string={"author": author}).json["label"]

    assert (label_shown_to("ann"), label_shown_to("bob")) == (1, None)
    assert tab.frame()["labels"]["secondOpinions"] == len(hidden)
