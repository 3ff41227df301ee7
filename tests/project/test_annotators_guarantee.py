"""A guarantee covers what annotators have labeled, unless the owner vouches for them."""

import pytest
from internals import serve
from samples import tagged_tickets, tickets

from jgcviz import Project

TABLE, TRUTH = tickets(300)
NAMES = [*dict.fromkeys(TRUTH)]


def annotates(project, groups):
    project.invite("Bo")
    action = {"kind": "label", "client": "a", "seq": 1, "author": "Bo", "groups": groups}
    assert "refused" not in serve(project).deliver([action])["results"][0]


@pytest.fixture
def project(tmp_path):
    """Bo has labeled half of the samples, a quarter of them wrongly."""
    with Project.create(tmp_path / "work", TABLE[["id", "text"]]) as opened:
        opened.label(TRUTH[:30], author="Sam")
        rows = range(30, 180)
        annotates(opened, [{"name": NAMES[(r + (r % 4 == 0)) % 3], "rows": [r]} for r in rows])
        yield opened


def test_a_careless_annotators_errors_are_found_on_the_way_to_a_target(project):
    while due := project.to_reach(0.95, seed=0):
        project.label(TRUTH[due], author="Sam")
    assert (project.predictions().label.to_numpy() == TRUTH.to_numpy()).mean() >= 0.95
    assert "annotators' labels that no owner has checked" in str(project.report())
    assert not project.review().reason.str.contains("Bo said").any()


def test_trust_in_annotators_heads_the_statement(project):
    project.trusts_annotators = True
    while due := project.to_reach(0.9, seed=0):
        assert not {*due} & {*TRUTH.index[:180]}
        project.label(TRUTH[due], author="Sam")
    assert str(project.report()).startswith("150 annotators' labels were declared trusted")


def test_tags_count_as_checked_once_the_owner_has_answered_all_that_an_annotator_did(tmp_path):
    with Project.create(tmp_path / "tags", tagged_tickets(40)[0], tags=True) as project:
        project.label({"t0": ["a", "b"]})
        annotates(project, [{"given": [{"name": "a"}], "denied": [{"name": "b"}], "rows": [1]}])
        for answer, is_checked in ({"a": True}, False), ({"b": True}, True):
            project.label({"t1": answer})
            assert project._workspace.book.labels.is_checked[1] == is_checked
