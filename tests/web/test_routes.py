import json
import threading

import pytest
from dash import html
from internals import serve, uid_of

from jgcviz.web import shell
from jgcviz.web.ids import Id


def human(project):
    table = project.predictions()
    return dict(table.loc[table.source == "human", ["id", "label"]].itertuples(index=False))


def test_a_repeated_delivery_is_applied_once(project, open_tab):
    tab = open_tab()
    actions = tab.label(1, "c1"), tab.label(2, "c2"), tab.action("undo")
    first, again = tab.send(*actions), tab.send(*actions)
    assert len(first["results"]) == len(again["results"]) == 3
    assert human(project) == {"0": "c0", "1": "c1", "60": "c1", "120": "c2"}


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ({"kind": "label", "groups": [{"name": "c0", "rows": [180]}]}, "no row 180"),
        ({"kind": "label", "groups": [{"name": " ", "rows": [1]}]}, "cannot be empty"),
        ({"kind": "add_class", "name": "c0"}, "already"),
        ({"kind": "delete_class", "class": 9}, "no longer exists"),
        ({"kind": "redo"}, "nothing to redo"),
        ({"kind": "label", "groups": []}, "no sample"),
        ({"kind": "dance"}, "no action"),
    ],
)
def test_a_refused_action_does_not_block_the_next(project, open_tab, details, cause):
    tab = open_tab()
    refused, applied = tab.send(tab.action(**details), tab.label(5, "c0"))["results"]
    assert cause in refused["refused"]
    assert "refused" not in applied
    assert human(project)["5"] == "c0"


def test_an_old_tab_never_overwrites_a_newer_label(project, open_tab):
    old, new = open_tab("old"), open_tab("new")
    seen = old.frame()["labels"]["revision"]
    new.send(new.label(5, "c1", seen=seen))
    assert old.send(old.label(5, "c2", seen=seen))["results"][0]["stale"] == 1
    assert human(project)["5"] == "c1"
    old.send(old.label(5, "c2", seen=old.frame()["labels"]["revision"]))
    assert human(project)["5"] == "c2"


def test_a_label_follows_its_class_through_a_rename_and_outlives_a_deletion(project, open_tab):
    tab = open_tab()
    reply = tab.send(
        tab.action("rename_class", name="cat", **{"class": 0}),
        tab.action("delete_class", **{"class": 1}),
        tab.action("label", groups=[{"class": 0, "name": "c0", "rows": [1]}]),
        tab.action("label", groups=[{"class": 1, "name": "c1", "rows": [61]}]),
    )
    assert human(project) == {"0": "cat", "1": "cat", "61": "c1", "120": "c2"}
    assert [result.get("revived") for result in reply["results"]] == [None, None, None, ["c1"]]
    assert tab.frame()["labels"]["accuracy"] > 0.8


def test_a_lasso_leaves_agreeing_labels_to_their_authors(project, open_tab):
    ann, bob = open_tab("a", "Ann"), open_tab("b", "Bob")
    ann.send(ann.label(5, "c1"), ann.label(6, "c2"))
    lasso = {"groups": [{"name": "c1", "rows": [5, 6, 7]}], "lasso": True}
    _, again = bob.send(bob.action("label", **lasso), bob.action("label", **lasso))["results"]
    assert again["refused"] == "These samples have that label already."
    labels = project._workspace.book.labels
    assert [labels.entry_of(row).origin.author for row in (5, 6, 7)] == ["Ann", "Bob", "Bob"]
    assert bob.send(bob.action("undo"))["results"][0]["turned"] == "labeling 2 samples as “c1”"


def test_two_tabs_are_not_offered_the_same_sample(open_tab):
    first, second = open_tab("first").queue(), open_tab("second").queue(skipped=[7])
    assert first
    assert second
    assert not {*first, 7} & set(second)


def test_a_page_of_another_project_is_refused(project, open_tab):
    tab = open_tab()
    tab.api = "/api/other"
    assert "another project" in tab.send(tab.label(5, "c0"))["error"]
    assert "5" not in human(project)


def test_every_id_is_in_the_layout(app, project):
    later = html.Div([html.Div(part) for part in shell.figures(serve(project))])
    assert set(Id) <= {*app.layout(), *later}


def test_no_accuracy_is_shown_for_classes_that_the_truth_does_not_know(project, open_tab):
    project.label({"0": "red", "60": "green", "120": None})
    assert open_tab().frame()["labels"]["accuracy"] is None


def test_an_export_waits_until_the_model_has_learned_from_every_label(open_tab, project):
    tab = open_tab()
    tab.send(*(tab.label(row, "c1") for row in range(61, 70)))
    at_once = tab.http.get(f"{tab.api}/export").data
    project.wait()
    assert at_once == tab.http.get(f"{tab.api}/export").data


def test_reads_answer_while_the_solver_is_held_up(project, open_tab):
    tab, held, released = open_tab(), threading.Event(), threading.Event()

    def hold():
        held.set()
        released.wait()

    first = tab.queue()[0]
    project._workspace.model.solver._submit(hold)
    try:
        held.wait()  # a ranking that is still ahead of the hold would take up the label
        assert "refused" not in tab.send(tab.label(first, "c0"))["results"][0]
        assert first not in tab.queue()
        for path in (
            "frame?space=labels",
            "samples/5",
            "samples/5/why",
            "insights",
            "model",
            "heatmaps",
        ):
            assert tab.http.get(f"{tab.api}/{path}").status_code == 200
        assert not project._workspace.model.snapshot.human[first]
    finally:
        released.set()
    assert tab.frame()["labels"]["labeled"] == 4


def test_twenty_pages_get_queues_of_their_own(open_tab):
    queues = [open_tab(f"tab{number}").queue()[:1] for number in range(20)]
    assert len({row for [row] in queues}) == 20


def test_a_queue_is_empty_only_when_nothing_is_left(open_tab):
    tab = open_tab()
    assert tab.queue(skipped=list(range(179))) == [179]
    assert tab.queue(skipped=list(range(180))) == []
    assert tab.queue()


def test_a_program_finds_the_routes_of_the_first_release(app, project):
    http = app.server.test_client()
    facts = json.loads(http.get("/_dash-layout").json["props"]["data-facts"])
    assert (facts["uid"], facts["samples"]) == (uid_of(project), 180)
    api = f"/api/{facts['uid']}"
    assert http.post(f"{api}/captions", json={"rows": [7]}).json[0]["id"] == "7"
    assert http.get(f"{api}/audit").json["open"] is None
    rows = http.post(f"{api}/audit", json={"size": 30}).json["open"]["rows"]
    assert http.get(f"{api}/audit").json["open"]["rows"] == rows
    project.label({str(row): f"c{row // 60}" for row in rows})
    assert http.get(f"{api}/audit").json["report"]["sentence"]


@pytest.mark.parametrize(
    ("path", "body", "code", "subject", "words"),
    [
        ("model", {"model": {"name": "lgc", "alpha": 7}}, "bad_parameter", "alpha", "alpha must"),
        ("audit", {"size": "5"}, "bad_input", None, "size: "),
        ("audit", {}, "bad_input", None, "lacks size"),
        ("find", {"query": {"like": [-1]}}, "bad_input", None, "query.like.0: "),
        ("encoders", {"use": "/some/folder"}, "bad_input", None, "use: "),
    ],
)
def test_an_error_has_a_code_and_names_the_field(open_tab, path, body, code, subject, words):
    reply = open_tab().post(path, **body)
    assert (reply["code"], reply["subject"]) == (code, subject)
    assert words in reply["error"]
