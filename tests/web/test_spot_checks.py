import numpy as np
import pytest
from internals import serve
from invited import TOKEN, Visitor
from samples import tagged_tickets, tickets

from jgcviz import Project
from jgcviz.core.inspection.frames import Marking
from jgcviz.web.app import create_app
from jgcviz.web.guard import Access

TABLE, TRUTH = tickets()
OWNERS = range(60)


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "work", TABLE[["id", "text"]]) as opened:
        opened.label(TRUTH[: len(OWNERS)], author="Sam")
        opened.wait()
        yield opened


def invited(project, name="Ada"):
    return Visitor(create_app(project, Access(TOKEN)), project, project.invite(name))


def disguised(visitor, rows=OWNERS):
    return [row for row in rows if visitor.get(f"samples/{row}").json["author"] is None]


def class_around(project, page, row):
    """On Ada's map."""
    page.frame("Ada", "tab", Marking("labels"), ("", ""))
    project._workspace.maps.drawing.wait()
    rows, (x, y), *_ = page.frame("Ada", "tab", Marking("labels"), ("", ""))[1]
    around = rows[np.argsort(np.hypot(x - x[rows == row], y - y[rows == row]))[1:8]]
    return TRUTH.iloc[around].mode()[0]


def test_a_check_looks_like_any_unlabeled_sample(project):
    ada = invited(project)
    checks, tally = disguised(ada), ada.frame()["labels"]
    assert 25 <= len(checks) <= 35
    assert tally["labeled"] == sum(one["human"] for one in tally["classes"]) == 60 - len(checks)
    query = {"where": [{"field": "@source", "values": ["model"]}]}
    assert {*checks} <= {*np.frombuffer(ada.post("find", query=query).data, "<u4")}
    cards = [ada.get(f"samples/{row}").json for row in checks]
    assert all(one["label"] is None and one["predicted"] is not None for one in cards)
    assert not {*checks} & {near["row"] for one in cards for near in one["nearest"]}
    ada.act("flag", row=checks[0], note="Is this a check?")
    ada.label(checks[1], None)
    assert {*checks} <= {*disguised(ada)}


def test_neither_prediction_nor_place_of_a_check_tells_the_owners_label(project):
    ada = invited(project)
    row = disguised(ada)[0]
    wrong = next(name for name in project.classes if name != TRUTH.iloc[row])
    project.label({TABLE.id[row]: wrong}, author="Sam")
    project.wait()
    assert project.classes[ada.get(f"samples/{row}").json["predicted"]] == TRUTH.iloc[row]
    assert class_around(project, serve(project), row) == TRUTH.iloc[row]


def test_checks_are_mixed_into_the_queue_and_team_counts_the_agreement(project):
    ada, asked = invited(project), []
    for step in range(50):
        offer = ada.offers()[0]
        row, is_check = offer["row"], offer["row"] in OWNERS
        assert not offer["second"]
        is_wrong = is_check and not asked
        name = next(one for one in project.classes if (one != TRUTH.iloc[row]) == is_wrong)
        result = ada.label(row, name, seen=1)
        assert result.keys() == {"revision", "stale"} and not result["stale"]
        card = ada.get(f"samples/{row}").json
        assert (project.classes[card["label"]], card["author"]) == (name, "Ada")
        asked += [step] * is_check
    assert 3 <= len(asked) <= 8
    assert len(set(np.diff(asked))) > 1
    assert project.predictions().label[:60].tolist() == TRUTH[:60].tolist()
    team = project.team().set_index("name")
    assert team.loc["Ada"].tolist() == ["annotator", 50, len(asked), len(asked) - 1]
    assert team.loc["Sam"].tolist() == ["owner", 60, 0, 0]


def test_agreement_follows_an_undo_and_the_owners_correction(project):
    ada = invited(project)
    row = disguised(ada)[0]
    wrong = next(name for name in project.classes if name != TRUTH.iloc[row])

    def record():
        return project.team().set_index("name").loc["Ada", ["agreed", "checked"]].tolist()

    ada.label(row, wrong)
    assert record() == [0, 1]
    assert "shortfall" not in ada.act("undo")
    assert record() == [0, 0]
    ada.act("redo")
    project.label({TABLE.id[row]: wrong}, author="Sam")
    assert record() == [1, 1]


def test_a_share_of_nothing_hides_nothing(project):
    ada = invited(project)
    Visitor(create_app(project, Access(TOKEN)), project).act("share_spot_checks", percent=0)
    assert disguised(ada) == []


def test_another_model_never_shows_the_owners_label_as_its_prediction(project):
    project.model = "lgc"
    ada = invited(project)
    assert {ada.get(f"samples/{row}").json["predicted"] for row in disguised(ada)} == {None}


def test_checks_of_tags(tmp_path):
    table, tags = tagged_tickets()
    with Project.create(tmp_path / "tags", table, tags=True) as project:
        for name in "card", "rate", "refund":
            project.add_class(name)
        project.label({one: tags[one] for one in table.id[:60]})
        project.wait()
        ada = invited(project)
        right, wrong = disguised(ada)[:2]
        assert ada.get(f"samples/{right}").json["answered"] == []
        for row in right, wrong:
            has = {
                name: (name in tags[table.id[row]]) == (row == right) for name in project.classes
            }
            yes, no = ([{"name": n} for n in has if has[n] == one] for one in (True, False))
            ada.act("label", groups=[{"rows": [row], "given": yes, "denied": no}])
            card = ada.get(f"samples/{row}").json
            assert [project.classes[tag] for tag in sorted(card["tags"])] == [
                one["name"] for one in yes
            ]
        assert project.predictions().label[wrong] == tags[table.id[wrong]]
        assert project.team().iloc[-1].tolist() == ["Ada", "annotator", 2, 2, 1]
        refused = ada.act("label", groups=[{"rows": [99], "given": [{"name": "new"}]}])
        assert refused["code"] == "forbidden"


def test_a_failed_check_is_not_mended_later_and_does_not_show_on_the_map(project):
    ada, page = invited(project), serve(project)
    row = disguised(ada)[0]
    wrong = next(name for name in project.classes if name != TRUTH.iloc[row])
    ada.label(row, wrong)
    project.wait()
    assert class_around(project, page, row) == wrong
    ada.label(row, None)
    ada.label(row, TRUTH.iloc[row])
    assert project.team().iloc[-1][["agreed", "checked"]].tolist() == [0, 1]


def test_in_a_hunt_a_check_is_one_that_may_be_sought(project):
    ada = invited(project)
    Visitor(create_app(project, Access(TOKEN)), project).act("share_spot_checks", percent=50)
    for sought, name in enumerate(project.classes):
        [check] = [one for one in ada.offers(seeking=sought) if one["row"] in OWNERS]
        assert (check["why"], TRUTH.iloc[check["row"]]) == (f"may be {name}", name)


def test_only_a_blind_answer_counts_as_a_second_opinion(project):
    ada, owner = invited(project), Visitor(create_app(project, Access(TOKEN)), project)
    one, other = sorted({*OWNERS} - {*disguised(ada)})[:2]
    ada.label(one, TRUTH.iloc[one], second=True)
    assert owner.get("insights").json["team"]["pairs"] == 0
    owner.act("share_twice", percent=100)
    ada.label(other, TRUTH.iloc[other])
    assert owner.get("insights").json["team"]["pairs"] == 1
