import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from internals import serve
from samples import blobs

from jgcviz import JgcvizError, Project
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import Ledger
from jgcviz.store.log import Entry, Kind, Origin


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "work", blobs()[0], labels={"0": "cat", "40": "dog"}) as opened:
        yield opened


def labels_of(project):
    table = project.predictions()
    return dict(table[table.source == "human"][["id", "label"]].to_numpy())


def test_anybodys_deletion_of_a_class_is_taken_back_with_its_labels(project):
    project.label(dict.fromkeys(map(str, range(1, 23)), "cat"), author="Ada")
    before = labels_of(project)
    project.delete_class("cat", author="Bo")
    project.label({"41": "dog"}, author="Bo")
    history = project.history()
    assert history[["author", "action"]].to_numpy().tolist() == [
        ["Bo", "labeling sample 41 as “dog”"],
        ["Bo", "deleting the class “cat”"],
        ["Ada", "labeling 22 samples as “cat”"],
    ]
    project.take_back(history.id[1])
    assert labels_of(project) == before | {"41": "dog"}
    assert project.history().stands.tolist() == [True, True, False, True]
    assert project.history().action[0] == "taking back: deleting the class “cat”"
    assert project.undo()
    assert project.classes == ["dog"]


def test_one_persons_labels_go_in_one_step_and_uncover_the_earlier_ones(project):
    project.label({"1": "cat"}, author="Ada")
    for labels in {"1": "dog"}, {"2": "dog", "0": None}, {"3": "dog"}:
        project.label(labels, author="Bo")
    project.undo(author="Bo")
    with_bo = labels_of(project)
    project.take_back(labels_of="Bo")
    without = {"0": "cat", "1": "cat", "40": "dog"}
    assert labels_of(project) == without
    assert not project.undo(author="Bo")
    project.close()
    with Project.open(project.folder) as reopened:
        assert labels_of(reopened) == without
        reopened.undo()
        assert labels_of(reopened) == with_bo
        reopened.redo()
        assert labels_of(reopened) == without


def test_settings_models_weak_labels_flags_and_undos_are_taken_back(project):
    def state():
        ledger = project._workspace.book.ledger
        keys = [one.key for one in ledger.labels.classes.living.values()]
        return (
            project.model,
            {**ledger.settings},
            [*ledger.weak_sources],
            len(project.flags()),
            keys,
            labels_of(project),
        )

    rekeying = {"kind": "rename_class", "class": 0, "key": 1, "client": "a", "seq": 1}
    project.label({"1": "cat"}, author="Bo")
    for change in (
        lambda: project.undo(author="Bo"),
        lambda: setattr(project, "model", "lgc"),
        lambda: setattr(project, "trusts_imported", True),
        lambda: project.add_weak_labels("rule", {"5": "cat"}, author="Bo"),
        lambda: project.flag("5", author="Bo"),
        lambda: serve(project).deliver([rekeying]),
    ):
        before = state()
        change()
        after = state()
        assert after != before
        project.take_back(project.history().id[0])
        assert state() == before
        project.undo()
        assert state() == after
        project.redo()
        assert state() == before


def test_what_cannot_be_taken_back_says_why(project):
    project.start_audit(3)
    with pytest.raises(JgcvizError, match="A draw stays"):
        project.take_back(project.history().id[:1])
    project.add([view[:2] + 1 for view in blobs()[0]])
    with pytest.raises(JgcvizError, match="Data page"):
        project.take_back(project.history().id[0])
    project.add_class("owl")
    project.label({"7": "owl"})
    with pytest.raises(JgcvizError, match="Labels use that class"):
        project.take_back(project.history().id[1])
    for ids in [1], [2], ["x"], [99]:
        with pytest.raises(JgcvizError, match="no action"):
            project.take_back(ids)
    with pytest.raises(JgcvizError, match="no label by 'Cy'"):
        project.take_back(labels_of="Cy")


def test_labels_that_were_taken_back_do_not_return_on_a_later_addition(project):
    views = [view[:2] + 1 for view in blobs()[0]]
    project.label({project.add(views)[0]: "cat"}, author="Bo")
    project.take_back(labels_of="Bo", author="Sam")
    project.undo_add()
    project.add(views)
    project.undo(author="Sam")
    assert labels_of(project) == {"0": "cat", "40": "dog"}
    assert {*project.history().author} == {""}


def test_the_history_does_not_tell_a_label_that_is_to_be_judged_blindly(project):
    page = serve(project)
    page.deliver([{"kind": "share_twice", "percent": 100, "client": "a", "seq": 1}])
    project.label({"1": "cat"}, author="Bo")
    assert "cat" not in page.team.history("Sam", None, None)["deeds"][0].action
    assert "cat" in page.team.history("Bo", None, None)["deeds"][0].action


class MemoryLog:
    def __init__(self):
        self.rows = []

    def append(self, entry):
        self.rows.append(Entry(**vars(entry) | {"id": len(self.rows) + 1}))
        return self.rows[-1]


STEPS = st.tuples(
    st.sampled_from(["label", "undo", "redo", "take"]), st.sampled_from("ab"), st.integers(0, 99)
)


@settings(max_examples=150)
@given(st.lists(STEPS, max_size=25))
def test_in_any_order_a_label_is_the_last_that_stands(steps):
    book = LabelBook(log := MemoryLog(), 3, [])
    book.start(["x", "y"], {})
    for step, author, number in steps:
        if step == "label":
            book.label({"xy"[number % 2]: [number % 3]}, Origin(author))
        elif step != "take":
            getattr(book, step)(Origin(author))
        elif standing := [one for one in log.rows[1:] if one.id not in book.ledger.undone]:
            book.take_back([standing[number % len(standing)]], Origin(author))

    stands = {}
    for entry in reversed(log.rows):
        later = [one for one in log.rows[entry.id :] if stands[one.id]]
        turns = [one.kind for one in later if one.target == entry.id]
        is_taken = any(entry.id in one.details.get("taken", ()) for one in later)
        stands[entry.id] = turns[-1:] != [Kind.UNDO] and not is_taken
    votes = (vote for one in log.rows if stands[one.id] for vote in one.details.get("labels", ()))
    wanted = {row: answer for answer, rows in votes for row in rows}
    for ledger in book.ledger, Ledger(3, log.rows):
        assert ledger.labels.of_row.tolist() == [wanted.get(row, -1) for row in range(3)]


def test_only_what_has_removed_work_offers_to_restore_it(project):
    project.label({"1": "cat"}, author="Bo")
    project.take_back(labels_of="Bo")
    project.undo()
    project.redo()
    deeds = serve(project).team.history("", None, None)["deeds"]
    assert [one.restores for one in deeds] == [True, False, True, False]
    assert deeds[1].action == "restoring all labels of Bo"
