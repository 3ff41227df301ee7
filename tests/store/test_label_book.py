from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jgcviz.errors import InputError
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Log, Origin

ROWS = 4
ANN, BOB = Origin("ann"), Origin("bob")


def opened(folder, create=False):
    return closing(LabelBook(Log(folder / "log.sqlite", create=create), ROWS))


def state(book):
    names = {living.id: living.name for living in book.labels.classes.living.values()}
    return list(names.values()), [names.get(class_id) for class_id in book.labels.of_row]


def id_of(book, name):
    return book.labels.classes.by_name[name]


@pytest.fixture
def book(tmp_path):
    with opened(tmp_path, create=True) as book:
        book.start(["cat", "dog"], {"cat": [0], "dog": [1]})
        yield book


@pytest.mark.parametrize(
    ("method", "arguments", "classes", "labels"),
    [
        ("add_class", ["owl"], ["cat", "dog", "owl"], ["cat", "dog"]),
        ("rename_class", [0, "owl"], ["owl", "dog"], ["owl", "dog"]),
        ("rename_class", [0, "dog"], ["dog"], ["dog", "dog"]),
        ("delete_class", [0], ["dog"], [None, "dog"]),
    ],
    ids=["add", "rename", "merge", "delete"],
)
def test_a_class_change_can_be_undone_after_a_restart(
    book, tmp_path, method, arguments, classes, labels
):
    before, after = state(book), (classes, [*labels, None, None])
    getattr(book, method)(*arguments, ANN)
    assert state(book) == after
    book.close()
    with opened(tmp_path) as again:
        assert again.labels.classes.living == book.labels.classes.living
        again.undo(ANN)
        assert state(again) == before
        assert again.undo(ANN) is None
        again.redo(ANN)
        assert state(again) == after


def test_undo_leaves_other_peoples_labels_and_their_class(book):
    book.label({"owl": [2]}, ANN)
    book.label({"owl": [3]}, BOB)
    book.undo(ANN)
    assert state(book)[1] == ["cat", "dog", None, "owl"]


def test_deleting_a_namesake_spares_the_class_that_gets_its_name_back(book):
    book.rename_class(0, "kitten", ANN)
    book.label({"cat": [2]}, BOB)
    book.delete_class(id_of(book, "cat"), BOB)
    book.undo(ANN)
    assert state(book) == (["cat", "dog"], ["cat", "dog", None, None])


def test_classes_that_an_undo_leaves_with_one_name_act_as_one(book):
    book.delete_class(0, ANN)
    book.label({"cat": [2]}, BOB)
    book.undo(ANN)
    assert state(book) == (["cat", "dog"], ["cat", "dog", "cat", None])
    book.rename_class(0, "owl", BOB)
    assert state(book) == (["owl", "dog"], ["owl", "dog", "owl", None])
    book.delete_class(0, BOB)
    assert state(book) == (["dog"], [None, "dog", None, None])


def test_a_class_that_comes_back_does_not_share_its_colour(book):
    book.add_class("gone", ANN)
    book.delete_class(id_of(book, "gone"), ANN)
    book.add_class("heir", BOB)
    book.undo(ANN)
    living = book.labels.classes.living.values()
    assert {"gone", "heir"} <= {one.name for one in living}
    assert len({one.colour for one in living}) == len(living)


def test_an_old_tab_does_not_overwrite_a_newer_label(book):
    seen = book.labels.revision
    book.label({"cat": [2]}, Origin(client="new", seq=1), seen=seen)
    book.label({"dog": [2, 3]}, Origin(client="old", seq=1), seen=seen)
    assert state(book)[1][2:] == ["cat", "dog"]
    assert list(book.ledger.disagreements()) == [2]


def test_a_repeated_delivery_is_recognised_after_a_restart(book, tmp_path):
    book.label({"cat": [2]}, Origin(client="tab", seq=1))
    with opened(tmp_path) as again:
        assert again.has_applied(Origin(client="tab", seq=1))
        assert not again.has_applied(Origin(client="tab", seq=2))
        assert not again.has_applied(Origin(client="other", seq=1))


@pytest.mark.parametrize(
    "labels",
    [{}, *({"owl": rows} for rows in ([], [ROWS], [-1], [1.5], ["1"], [True]))]
    + [{"cat": [2], name: [3]} for name in (" ", "a\nb", "x" * 201)],
)
def test_a_bad_action_never_enters_the_log(book, tmp_path, labels):
    before = book.labels
    with pytest.raises(InputError):
        book.label(labels, ANN)
    assert book.labels is before
    with opened(tmp_path) as again:
        assert again.labels.revision == before.revision


def test_rows_may_be_numpy_integers(book):
    book.label({"cat": [], "dog": np.array([2, 3])}, ANN)
    assert state(book)[1] == ["cat", "dog", "dog", "dog"]


class Reference:
    """Undo by keeping every whole state."""

    def __init__(self):
        self.past, self.future = [([], [None] * ROWS)], []

    def do(self, verb, name, other, rows):
        classes, labels = self.past[-1]
        if verb == "undo" and len(self.past) > 1:
            self.future.append(self.past.pop())
        elif verb == "redo" and self.future:
            self.past.append(self.future.pop())
        elif verb not in ("undo", "redo"):
            if verb in ("label", "add", "clear"):
                new = None if verb == "clear" else name
                classes = [*classes, new]
                labels = [new if verb != "add" and r in rows else x for r, x in enumerate(labels)]
            else:
                new = other if verb == "rename" else None
                heir = None if new != name and new in classes else new
                classes = [heir if x == name else x for x in classes]
                labels = [new if x == name else x for x in labels]
            self.past.append((list(dict.fromkeys(filter(None, classes))), labels))
            self.future.clear()


def perform(book, verb, name, other, rows):
    class_id = book.labels.classes.by_name.get(name, -1)
    {
        "label": lambda: book.label({name: rows}, ANN),
        "clear": lambda: book.label({None: rows}, ANN),
        "add": lambda: book.add_class(name, ANN),
        "rename": lambda: book.rename_class(class_id, other, ANN),
        "delete": lambda: book.delete_class(class_id, ANN),
        "undo": lambda: book.undo(ANN),
        "redo": lambda: book.redo(ANN),
    }[verb]()


actions = st.tuples(
    st.sampled_from(["label", "label", "clear", "add", "rename", "delete", "undo", "undo", "redo"]),
    st.sampled_from("abc"),
    st.sampled_from("abc"),
    st.lists(st.integers(0, ROWS - 1), min_size=1, max_size=3),
)


@settings(max_examples=60)
@given(st.lists(actions, min_size=10, max_size=30))
def test_any_sequence_of_actions_equals_the_reference(sequence):
    reference, half = Reference(), len(sequence) // 2
    with TemporaryDirectory() as folder:
        for session, part in enumerate([sequence[:half], sequence[half:], []]):
            with opened(Path(folder), create=session == 0) as book:
                assert state(book) == reference.past[-1]
                for action in part:
                    verb, exists = action[0], action[1] in reference.past[-1][0]
                    if verb in (["add"] if exists else ["rename", "delete"]):
                        with pytest.raises(InputError):
                            perform(book, *action)
                    else:
                        perform(book, *action)
                        reference.do(*action)
                    assert state(book) == reference.past[-1]


def test_a_class_keeps_its_key(book):
    def keys():
        return {one.name: one.key for one in book.labels.classes.living.values()}

    me = Origin("me")
    for name in list(book.labels.classes.by_name.values()):
        book.delete_class(name, me)
    ids = {name: book.add_class(name, me).details["new"][0][0] for name in "abcdefghijk"}
    first = dict(zip("abcdefghijk", [*range(10), None], strict=True))
    assert keys() == first
    book.delete_class(ids["b"], me)
    book.rename_class(ids["c"], "a", me)
    assert keys() == {name: key for name, key in first.items() if name not in "bc"}
    book.undo(me)
    book.undo(me)
    assert keys() == first
    book.rename_class(ids["k"], "k", me, key=0)
    assert keys() == first | {"k": 0, "a": None}
    book.undo(me)
    assert keys() == first
    book.delete_class(ids["b"], me)
    book.add_class("new", Origin("other"))
    book.undo(me)
    assert keys() == first | {"new": 1, "b": None}
    with pytest.raises(InputError, match="named 'a' already"):
        book.rename_class(ids["c"], "a", me, may_merge=False)


def test_people_with_no_name_undo_and_redo_only_their_own(book):
    one, other = Origin("", "one-tab", 1), Origin("", "other-tab", 1)
    given = book.label({"cat": [0]}, one)
    assert book.undo(other) is None
    assert book.undo(Origin("", "one-later", 1)) == given
    book.label({"cat": [1]}, other)
    assert book.redo(Origin("", "one-tab", 2)) == given


def keys_of(book):
    return {one.name: one.key for one in book.labels.classes.living.values()}


@pytest.mark.parametrize("editor", [ANN, BOB])
def test_undo_restores_the_keys_whatever_was_edited_since(book, tmp_path, editor):
    book.rename_class(0, None, ANN, key=1)
    book.rename_class(1, None, editor, description="barks")
    while book.undo(ANN):
        pass
    assert keys_of(book) == {"cat": 0, "dog": 1}
    book.redo(ANN)
    book.close()
    with opened(tmp_path) as again:
        assert keys_of(again) == {"cat": 1, "dog": 0}


@given(st.lists(st.tuples(st.sampled_from(["key", "add", "delete"]), st.integers(0, 9))))
def test_undo_and_redo_pass_through_the_keys_as_they_were(steps):
    with TemporaryDirectory() as folder, opened(Path(folder), create=True) as book:
        book.start(list("abcdefghijk"), {})
        history = [keys_of(book)]
        for at, (kind, number) in enumerate(steps[:8]):
            subject = list(book.labels.classes.living)[-1 - number % 3]
            if kind == "key":
                book.rename_class(subject, None, ANN, key=number)
            elif kind == "add":
                book.add_class(f"new {at}", ANN)
            else:
                book.delete_class(subject, ANN)
            history.append(keys_of(book))
        for turn, expected in (book.undo, history[-2::-1]), (book.redo, history[1:]):
            for keys in expected:
                turn(ANN)
                assert keys_of(book) == keys


def test_a_disagreement_stays_until_it_is_reviewed_or_all_agree(book):
    def is_open():
        return 2 in book.ledger.disagreements()

    book.label({"cat": [2]}, ANN)
    for origin in BOB, BOB, Origin("cy"):
        book.label({"dog": [2, 3]}, origin)
        assert is_open()
    book.label({"dog": [2]}, ANN)
    assert not is_open()
    book.undo(ANN)
    book.label({"cat": [2]}, ANN, marks={"reviewed": True})
    book.label({"cat": [2, 3]}, ANN)
    assert not is_open()
    assert book.ledger.is_reviewed(2)
    book.label({"dog": [2]}, BOB)
    assert is_open()
