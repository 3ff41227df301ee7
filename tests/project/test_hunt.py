import json
import logging
import time
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from internals import serve
from samples import tagged_tickets, tickets

from jgcviz import JgcvizError, Project
from jgcviz.core.quality.hunts import random_orders, start_hunt
from jgcviz.store.log import Origin
from jgcviz.web.requests import Refill

ROWS, MEMBERS = 240, 22
POINTS = np.random.default_rng(0).normal(size=(ROWS, 6))
POINTS[:MEMBERS, 0] += 8
TRUTH = {str(row): "yes" if row < MEMBERS else "no" for row in range(2 * ROWS)}


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "work", POINTS, labels={"0": "yes", "100": "no"}) as project:
        yield project


def due(project, recall=0.95, **options):
    return project.to_reach(recall=recall, of="yes", seed=0, **options)


def answer(project, ids, truth=TRUTH, **options):
    project.label({one: truth[one] for one in ids}, **options)


def read_until(project, phase, truth=TRUTH):
    while (ids := due(project)) and project.hunt.phase != phase:
        answer(project, ids, truth)
    assert project.hunt.phase == phase
    return ids


def test_a_hunt_reads_by_rank_then_at_random_and_reports_its_counts(project, tmp_path):
    assert project.hunt is None
    read_until(project, "random")
    before = project.hunt
    assert (before.included, before.random) == (MEMBERS, 0)
    assert "not shown yet" in before.headline
    assert read_until(project, "reached") == []
    hunt = project.hunt
    assert hunt.read - before.read == before.more == hunt.random
    assert (hunt.imported, hunt.imported_finds, hunt.ranked_finds) == (2, 1, MEMBERS - 1)
    assert hunt.included + hunt.excluded + hunt.unread == hunt.records == ROWS
    assert 30 < hunt.unread < 50
    assert hunt.read_at_finds[-1] < 30
    assert hunt.headline.startswith("With 95% confidence, at least 95% of all “yes” samples")
    assert json.loads(json.dumps(asdict(hunt)))["phase"] == "reached"

    project.export(tmp_path / "out.csv")
    sources = pd.read_csv(tmp_path / "out.csv").source.value_counts()
    assert (sources["human"], sources["model"]) == (hunt.read + hunt.imported, hunt.unread)
    project.export(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert hunt.headline in page
    assert f"<td>Read at random</td><td>{hunt.random}</td><td>0</td>" in page

    answer(project, [str(row) for row in range(1, MEMBERS)], author="a second reader")
    assert project.hunt == hunt


def test_the_draw_outlives_a_restart_an_end_and_another_target(project):
    drawn = read_until(project, "random")
    hunt = project.hunt
    project.end_hunt()
    assert project.hunt is None
    assert project.to_reach(recall=0.9, of="yes", seed=1) == drawn
    assert project.hunt.more < hunt.more
    due(project, confidence=0.99)
    assert project.hunt.more > hunt.more
    due(project)
    project.close()
    for read_only in False, True:
        with Project.open(project.folder, read_only=read_only) as again:
            assert again.hunt == hunt
            assert again.to_reach(recall=0.95, of="yes", seed=2) == drawn


def test_a_skipped_draw_holds_up_the_test_and_an_undo_takes_the_promise_back(project):
    skipped = read_until(project, "random")[0]
    while others := [one for one in due(project) if one != skipped]:
        answer(project, others[::-1])
    assert (project.hunt.phase, project.hunt.more) == ("random", 1)
    answer(project, [skipped])
    assert due(project) == []
    project.undo()
    assert due(project) == [skipped]
    project.label({skipped: "yes"})
    assert (project.hunt.phase, project.hunt.random_finds) == ("random", 1)


def test_what_is_left_allows_for_a_find_beyond_a_skipped_draw(project):
    read_until(project, "random")
    skipped, *others = due(project)
    for sample in reversed(others[-3:]):  # so that one at least lies in the tail
        project.label({sample: "yes"})
    said = project.hunt.more
    read = project.hunt.read
    while ids := due(project):
        answer(project, ids)
    assert skipped not in project.find(where={"source": "model"})
    assert abs(project.hunt.read - read - said) <= 10  # a batch


def test_samples_that_a_person_picks_are_no_random_draws(project):
    drawn = read_until(project, "random")
    table, more = project.predictions(), project.hunt.more
    answer(project, table.id[(table.source == "model") & (table.id != drawn[0])][:more])
    assert project.hunt.phase == "random"
    assert project.hunt.more > 10


def test_finds_among_the_draws_send_the_hunt_back_to_the_ranking(project):
    read_until(project, "random")
    by_rank = project.hunt.ranked
    for _ in range(3):
        project.label({due(project)[0]: "yes"})
        while "ranked above one that a draw has found" in str(project.hunt):
            answer(project, due(project)[:5])
    assert project.hunt.ranked > by_rank + 20
    assert project.hunt.random_finds == 3
    read_until(project, "reached")
    assert len(random_orders(project._workspace.book.ledger, project.hunt.class_id)) == 2
    assert 0 < project.hunt.unread < 20


def test_the_hunt_follows_a_merge_and_waits_while_its_class_is_deleted(project):
    read_until(project, "reached")
    project.add_class("kept")
    project.merge_classes("yes", "kept")
    assert (project.hunt.name, project.hunt.phase) == ("kept", "reached")
    project.delete_class("kept")
    assert project.hunt is None
    project.undo()
    project.delete_class("no")
    assert project.hunt.phase != "reached"
    project.undo()
    assert project.hunt.phase == "reached"


def test_a_few_added_samples_are_all_read_and_many_get_a_new_test(project):
    read_until(project, "reached")
    added = project.add(POINTS[-5:] + 0.5)
    assert due(project) == added
    project.undo_add()
    assert due(project) == []
    answer(project, project.add(POINTS[-5:] + 0.5))
    assert due(project) == []
    project.add(POINTS[MEMBERS:] + 1)
    assert project.hunt.phase == "ranked"
    read_until(project, "random")
    read_until(project, "reached")
    assert "1 earlier test was dropped" in str(project.hunt)


def test_a_lasso_that_is_undone_does_not_spoil_the_hunt(project):
    due(project)
    answer(project, [str(row) for row in range(1, MEMBERS)])
    answer(project, [str(row) for row in range(MEMBERS, 200)])
    due(project)
    assert project.hunt.phase == "random"
    project.undo()
    read_until(project, "reached")
    assert project.hunt.unread > 30


def test_copies_are_read_and_empty_samples_are_left_out(tmp_path):
    table, truth = tickets(90)
    table.loc[[3, 6], "text"], table.loc[[9, 10], "text"] = table.text[0], ""
    truth = truth.map(lambda name: "yes" if name == "card" else "no")
    with Project.create(tmp_path / "work", table[["id", "text"]]) as project:
        answer(project, ["t0", "t1"], truth)
        assert {"t3", "t6"} <= {*due(project)}
        read_until(project, "reached", truth)
        assert (project.hunt.empty, project.hunt.included) == (2, 29)
        assert "2 empty samples are left out" in str(project.hunt)


def test_rows_outside_a_sampled_graph_are_ranked_and_drawn(tmp_path):
    model = {"name": "default", "graph_size": 100}
    labels = {"0": "yes", "100": "no"}
    with Project.create(tmp_path / "work", POINTS, labels=labels, model=model) as project:
        project.predictions()
        assert project._workspace.model.settled().fit.node_set.outside > 100
        read_until(project, "random")
        assert project.hunt.ranked_finds == MEMBERS - 1
        read_until(project, "reached")


def test_a_tag_is_hunted_by_answers_on_it_alone(tmp_path):
    table, tags = tagged_tickets(120)
    with Project.create(tmp_path / "work", table, tags=True) as project:
        project.add_class("card")
        project.add_class("rate")
        project.label({"t0": {"rate": True}})
        asked = []
        while ids := project.to_reach(recall=0.9, of="card", seed=0):
            asked += ids
            project.label({one: {"card": "card" in tags[one]} for one in ids})
        hunt = project.hunt
        assert hunt.included >= 0.9 * sum("card" in one for one in tags.values())
        assert hunt.read == len(asked) == len({*asked})
        assert hunt.unread > 15


def test_the_ranking_leaves_an_open_audit_alone(project):
    audited = project.start_audit(100, seed=0)
    assert {*project.suggest(10, seeking="yes")} & {*audited}
    assert not {*due(project)} & {*audited}
    read_until(project, "reached")


def test_a_hunt_starts_with_no_member_known(tmp_path):
    with Project.create(tmp_path / "work", POINTS) as project:
        project.add_class("yes")
        assert project.suggest(5, seeking="yes") == project.suggest(5)
        read_until(project, "random")
        assert project.hunt.included == MEMBERS
        assert project.hunt.read_at_finds[-1] < 50


def test_a_page_that_is_left_open_does_not_hold_up_the_test(project):
    read_until(project, "random")
    service, sought = serve(project), project._workspace.book.class_named("yes")

    def offers(client):
        while (found := service.queue(Refill(client=client, seeking=sought))) is None:
            time.sleep(0.005)
        return [str(one.row) for one in found]

    assert offers("idle")
    while project.hunt.phase != "reached":
        ids = offers("busy")
        assert ids
        answer(project, ids)


def test_two_pages_share_the_draw_and_are_told_why(project):
    service, sought = serve(project), project._workspace.book.class_named("yes")
    start_hunt(project._workspace.book, sought, 0.95, 0.95, Origin())
    reasons, deadline = [], time.monotonic() + 60
    while project.hunt.phase != "reached":
        assert time.monotonic() < deadline
        queues = [service.queue(Refill(client=one, seeking=sought)) or [] for one in "ab"]
        rows = [offer.row for queue in queues for offer in queue]
        assert len(rows) == len({*rows}) or project.hunt.more <= 80  # the last go to whoever asks
        reasons += [(offer.reason, offer.why) for queue in queues for offer in queue]
        answer(project, map(str, rows))
        service._assignments.ranking.wait()
    assert reasons[0] == ("sought", "may be yes")
    assert reasons[-1] == ("drawn", "drawn at random, to test whether any are missed")
    assert project.hunt.unread > 15
    service._assignments.ranking.wait()
    assert not service.queue(Refill(client="a", seeking=sought))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "either an accuracy"),
        ({"recall": 0.9}, "a recall and its class"),
        ({"accuracy": 0.9, "recall": 0.9, "of": "yes"}, "either an accuracy"),
        ({"accuracy": 0.9, "confidence": 0.99}, "0.95 only"),
        ({"recall": 95, "of": "yes"}, "recall must be above 0"),
        ({"recall": 0.9, "of": "yes", "confidence": 1}, "confidence must be above 0"),
        ({"recall": 0.9, "of": "maybe"}, "no class named 'maybe'"),
    ],
)
def test_a_bad_target_is_refused(project, arguments, cause):
    with pytest.raises(JgcvizError, match=cause):
        project.to_reach(**arguments)
    assert project.hunt is None


def test_an_accuracy_target_warns_of_a_rare_class(project, caplog, tmp_path):
    answer(project, [str(row) for row in range(0, ROWS, 8)])
    with caplog.at_level(logging.WARNING):
        project.to_reach(0.99, seed=0)
        assert not caplog.text  # two errors cannot hide half of 22
        while ids := project.to_reach(0.9, seed=0):
            answer(project, ids)
    warning = project.report().words()["warning"]
    assert "allows 24 of the 240 labels to be wrong" in warning
    assert "most samples of 'yes'" in warning
    assert warning in caplog.text
    assert warning in project.export(tmp_path / "report.html")[-1]
    assert "hunt it with a recall target" in (tmp_path / "report.html").read_text("utf-8")


def test_texts_are_ranked_by_a_description_and_then_by_a_rare_pair_of_words(tmp_path):
    table, _ = tickets(300)
    members, mirrored = table.index[5::30], table.index[6::10]
    table.loc[members, "text"] += " solar wind"
    table.loc[mirrored, "text"] += " wind solar"
    table.loc[members[:2], "text"] += " aurora"
    with Project.create(tmp_path / "work", table[["id", "text"]]) as project:
        project.add_class("relevant", "Papers on the aurora")
        assert {*project.suggest(2, seeking="relevant")} == {*table.id[members[:2]]}
        project.label(dict.fromkeys(table.id[members[:4]], "relevant"))
        project.label(dict.fromkeys(table.id[[*mirrored[:10], *range(5), *range(7, 15)]], "other"))
        assert len({*project.suggest(6, seeking="relevant")} & {*table.id[members]}) >= 5
