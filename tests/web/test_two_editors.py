"""An action does what its page meant, or says why not, whatever a colleague did meanwhile."""

import pytest


@pytest.fixture
def ann(open_tab):
    return open_tab("a", "Ann")


@pytest.fixture
def bo(open_tab):
    return open_tab("b", "Bo")


def result(tab, action):
    return tab.send(action)["results"][0]


def edit(tab, class_id, **fields):
    return result(tab, tab.action("rename_class", **{"class": class_id}, **fields))


def test_an_edit_changes_only_its_own_fields(ann, bo):
    edit(bo, 0, name="cats", description="purr")
    edit(ann, 0, key=5)
    first = ann.frame()["labels"]["classes"][0]
    assert (first["name"], first["description"], first["key"]) == ("cats", "purr", 5)
    assert result(bo, bo.action("undo"))["turned"] == "editing the class “cats”"
    assert ann.frame()["labels"]["classes"][0]["name"] == "c0"


def test_a_merge_finds_its_target_under_a_new_name(project, ann, bo):
    edit(bo, 0, name="cats")
    edit(ann, 1, name="c0", into=0)
    assert project.classes == ["cats", "c2"]
    assert ann.frame()["labels"]["merges"] == [[1, 0]]
    project.delete_class("cats")
    assert "no longer exists" in edit(ann, 2, name="cats", into=0)["refused"]


def late_label(tab, class_id, name, row):
    return tab.action("label", groups=[{"class": class_id, "name": name, "rows": [row]}])


def test_changes_follow_a_class_that_the_same_page_brought_back(project, ann):
    for name in project.classes:
        project.delete_class(name)
    reply = ann.send(
        *(late_label(ann, at, f"c{at}", 5 + at) for at in range(3)),
        ann.action("rename_class", **{"class": 0}, was="c0", name="cats"),
        late_label(ann, 0, "cats", 9),
        ann.action("rename_class", **{"class": 1}, was="c1", name="cats", into=0),
        ann.action("delete_class", **{"class": 2}, was="c2"),
    )
    assert not any("refused" in one for one in reply["results"])
    assert project.classes == ["cats"]
    assert ann.frame()["labels"]["classes"][0]["human"] == 3


def test_a_change_of_a_deleted_class_spares_a_colleagues_namesake(project, ann, bo):
    bo.send(bo.action("delete_class", **{"class": 0}), bo.action("add_class", name="c0"))
    refused = result(ann, ann.action("delete_class", **{"class": 0}, was="c0"))["refused"]
    assert refused.startswith("“c0” has been merged or deleted meanwhile")
    assert "c0" in project.classes


def test_an_undo_that_others_have_overtaken_says_so(project, ann, bo):
    ann.send(ann.action("add_class", name="owl"), ann.label(5, "c0"))
    edit(ann, 0, name="cats")
    edit(bo, 0, name="lynx")
    bo.send(bo.label(5, "owl"))
    said = [result(ann, ann.action("undo"))["shortfall"] for _ in range(3)]
    assert said == [
        "Nothing changed, because that class has been edited again since.",
        "Your answer is taken back, but 1 sample keeps what was given there since.",
        "The class “owl” stays, because it has been used since.",
    ]
    assert "shortfall" not in result(bo, bo.action("undo"))
    assert project.classes == ["lynx", "c1", "c2"]


def test_undoing_a_refused_action_spares_the_one_before(project, ann):
    refused = [ann.label(5, "c0"), ann.action("add_class", name="c1")]
    results = ann.send(*refused, ann.action("undo", turns=2))["results"]
    assert ["refused" in one for one in results] == [False, True, True]
    assert "5" in project.find(where={"source": "human"})


def test_a_label_that_waits_for_a_second_opinion_cannot_be_cleared(project, ann, bo):
    ann.send(ann.label(5, "c0"), ann.action("share_twice", percent=100))
    assert "second opinion" in result(bo, bo.label(5, None))["refused"]
    assert project.find(where={"author": "Ann"}) == ["5"]
