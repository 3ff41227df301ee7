"""Two people use every feature in any order, and design rules are checked after each step.

Ann is a program that uses `Project`, and Bob is a page. A new feature adds a rule here, and what it
changes to `PlainModel`. No rule has a precondition, as the background's timing would make the
choice of rules differ between runs.
"""

import itertools
import os
import shutil
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from internals import serve
from samples import blobs
from together.plain_model import Action, PlainModel, PlainTags

from jgcviz import JgcvizError, Project
from jgcviz.core.exports.exporting import Contents
from jgcviz.core.inspection.frames import NO_CLASS, Marking
from jgcviz.core.search.query import Query
from jgcviz.web.requests import Refill

VIEWS, TRUTH = blobs(per_class=60, spread=0.8)
ORDER = np.random.default_rng(0).permutation(len(TRUTH))
TABLE = pd.DataFrame(np.hstack(VIEWS)[ORDER]).add_prefix("x")
TABLE.insert(0, "id", [f"{row:03}" for row in range(len(TABLE))])
FIRST_ROWS, BATCH_ROWS = 45, 5
FIRST_LABELS = {TABLE.id[np.argmax(TRUTH[ORDER] == at)]: f"c{at}" for at in range(3)}
PATIENCE = 60

PEOPLE = "ann", "bob"
people, places = st.sampled_from(PEOPLE), st.integers(0, 10**6)
names = st.sampled_from(["c0", "c1", "c2", "owl", "=1+1", "Kätzchen"])
models = st.sampled_from([{"name": "lgc"}, {"name": "default"}, {"name": "gfhf"}])


def as_text(labels):
    return [str(np.atleast_1d(one).tolist()) if np.all(pd.notna(one)) else "" for one in labels]


def pick(items, place):
    return items[place % len(items)] if items else None


class TwoPeople(RuleBasedStateMachine):
    plain_model, tags = PlainModel, None

    def __init__(self):
        super().__init__()
        self.threads_before = set(threading.enumerate())
        self.scratch, self.numbers = Path(tempfile.mkdtemp()), itertools.count(1)
        truth = {sample: f"c{at}" for sample, at in zip(TABLE.id, TRUTH[ORDER], strict=True)}
        first = TABLE[:FIRST_ROWS]
        self.project = Project.create(
            self.scratch / "work",
            first,
            labels=FIRST_LABELS,
            truth=list(first.id.map(truth)),
            tags=self.tags,
        )
        self.page = serve(self.project)
        self.plain, self.model = self.plain_model(first.id, FIRST_LABELS), {"name": "default"}
        self.audit_id = None

    def teardown(self):
        self.project.close()
        shutil.rmtree(self.scratch)

    def deliver(self, kind, **details):
        """As Bob's page, which repeats whatever it has not seen acknowledged."""
        action = {"kind": kind, "client": "b-1", "seq": next(self.numbers), "author": "bob"}
        results = self.page.deliver([action | details] * 2)["results"]
        assert len(results) == 2
        return results[0]

    def send(self, kind, **details):
        result = self.deliver(kind, **details)
        assert "refused" not in result, result

    def class_id(self, name):
        return self.project._workspace.book.class_named(name)

    @staticmethod
    def human_labels(table):
        return dict(table[table.source == "human"][["id", "label"]].to_numpy())

    def group(self, sample, name):
        return {"name": name, "rows": [int(sample)]}

    def lassoed(self, name, samples, count):
        """A lasso's answer, and the samples that it changes."""
        return name, [one for one in samples if self.plain.labels.get(one) != name]

    def give(self, person, labels, **marks):
        if person == "ann":
            self.project.label(labels, author=person)
            return
        groups = [*itertools.starmap(self.group, labels.items())]
        audit = self.audit_id if self.plain.audited() else None
        self.send("label", groups=groups, audit=audit, **marks)

    def label(self, person, samples, class_place, **marks):
        if labels := dict.fromkeys(samples, self.plain.answer(class_place)):
            self.give(person, labels, **marks)
            self.plain.label(person, labels)

    def offers(self, person):
        asked, deadline = Refill(client=person, author=person), time.monotonic() + PATIENCE
        while (offers := self.page.queue(asked)) is None and time.monotonic() < deadline:
            time.sleep(0.005)
        return offers

    @rule(person=people, class_place=places)
    def answer_the_queue(self, person, class_place):
        labels, due = self.plain.labels, self.plain.due_to(person)
        offers = {TABLE.id[one.row]: one for one in self.offers(person)}
        assert not offers.keys() & self.plain.audited()
        for sample, offer in offers.items():
            assert sample in due if offer.second else sample not in labels
        for sample, offer in list(offers.items())[:1]:
            self.label(person, [sample], class_place, second=offer.second)

    @rule(person=people, start=places, count=st.integers(1, 8), class_place=places)
    def lasso(self, person, start, count, class_place):
        samples = [pick(self.plain.ids, start + step) for step in range(count)]
        self.label(person, samples, class_place)

    @rule(start=places, count=st.integers(2, 8), class_place=places)
    def lasso_on_the_map(self, start, count, class_place):
        plain, name = self.plain, pick(self.plain.classes, class_place)
        samples = {pick(plain.ids, start + step) for step in range(count)}
        samples = sorted(samples - {*plain.audited(), *plain.due_to("bob")})
        if name is None or not samples:
            return
        answer, changing = self.lassoed(name, samples, count)
        changed = dict.fromkeys(changing, answer)
        groups = [self.group(samples[0], answer) | {"rows": [*map(int, samples)]}]
        assert ("refused" in self.deliver("label", groups=groups, lasso=True)) == (not changed)
        if changed:
            plain.label("bob", changed)

    @rule(person=people, place=places)
    def clear_a_label(self, person, place):
        sample = pick(list(self.plain.labels), place)
        if person == "bob" and sample in self.plain.due_to(person):
            assert "refused" in self.deliver("label", groups=[{"rows": [int(sample)]}])
        elif sample:
            self.give(person, {sample: None})
            self.plain.label(person, {sample: None})

    @rule(person=people, name=names)
    def add_a_class(self, person, name):
        if name in self.plain.classes:
            return
        if person == "ann":
            self.project.add_class(name, author=person)
        else:
            self.send("add_class", name=name)
        self.plain.actions.append(Action(person, "add_class", new=name))

    @rule(person=people, place=places, new=names)
    def rename_or_merge(self, person, place, new):
        if (old := pick(self.plain.classes, place)) in (None, new):
            return
        if person == "bob":
            self.send("rename_class", name=new, was=old, **{"class": self.class_id(old)})
        elif new in self.plain.classes:
            self.project.merge_classes(old, new, author=person)
        else:
            self.project.rename_class(old, new, author=person)
        self.plain.actions.append(Action(person, "rename", old=old, new=new))

    @rule(person=people, place=places)
    def delete_a_class(self, person, place):
        if (name := pick(self.plain.classes, place)) is None:
            return
        if person == "ann":
            self.project.delete_class(name, author=person)
        else:
            self.send("delete_class", was=name, **{"class": self.class_id(name)})
        self.plain.actions.append(Action(person, "delete", old=name))

    @rule(place=places, key=st.integers(0, 9))
    def change_a_key_and_think_better_of_it(self, place, key):
        if (name := pick(self.plain.classes, place)) is None:
            return
        book, subject = self.project._workspace.book, {"class": self.class_id(name)}
        before = book.labels.classes.living
        self.send("rename_class", key=key, **subject)
        self.send("rename_class", description="for now", **subject)
        self.send("undo")
        self.send("undo")
        assert book.labels.classes.living == before

    @rule(place=places)
    def split_a_class_and_think_better_of_it(self, place):
        """With a flag, a pin and a group on the way."""
        if (name := pick(self.plain.classes, place)) is None:
            return
        book, class_id = self.project._workspace.book, self.class_id(name)
        before = book.labels.classes.living
        self.send("group_classes", name="A group", members=[class_id])
        self.send("flag", row=place % FIRST_ROWS, note="Odd")
        self.send("pin", row=place % FIRST_ROWS, pinned=True)
        parts = [{"name": "one part"}, {"name": "another", "rows": [0]}]
        result = self.deliver("split_class", parts=parts, **{"class": class_id})
        assert ("refused" in result) == bool(self.tags)
        hidden = {*self.plain.audited(), *self.plain.due_to("bob")}
        assert not hidden & {
            TABLE.id[row] for row, _ in self.page.sorting("bob", class_id)["proposals"]
        }
        for _ in range(3 if self.tags else 4):
            self.send("undo")
        assert book.labels.classes.living == before
        assert self.project.flags().empty

    @rule(start=places, count=st.integers(1, 8), class_place=places)
    def an_annotator_labels_and_the_owner_takes_it_back(self, start, count, class_place):
        if (answer := self.plain.answer(class_place)) is None:
            return
        self.project.invite("cy")
        samples = {pick(self.plain.ids, start + step) for step in range(count)}
        hidden = {*map(int, self.plain.hidden_from("cy"))}
        assert not hidden & self.everything_shown_to("cy")
        self.offers("cy")
        self.send("label", author="cy", groups=[self.group(one, answer) for one in samples])
        self.everything_shown_to("cy")
        now, owners = self.human_labels(self.project.predictions()), self.plain.checked()
        assert all(now[one] == self.plain.labels[one] for one in owners)
        assert samples <= now.keys()
        self.project.take_back(labels_of="cy", author="di")
        self.project.undo(author="di")
        assert self.human_labels(self.project.predictions()) == now
        self.project.redo(author="di")

    @rule(place=places)
    def take_back_a_label(self, place):
        if (sample := pick(self.plain.ids, place)) in self.plain.audited():
            return
        if answer := self.plain.answer(place):
            self.give("ann", {sample: answer})
            self.project.take_back(self.project.history().id[0], author="di")

    @rule(place=places)
    def hunt_a_class_for_a_while(self, place):
        if (name := pick(self.plain.classes, place)) is None:
            return
        due = self.project.to_reach(recall=0.9, of=name, seed=0)
        assert self.page.insights("bob")["hunt"].name == name
        assert len(set(due)) == len(due)
        assert self.tags or not self.plain.labels.keys() & set(due)
        self.send("end_hunt")

    @rule(person=people, then_redo=st.booleans())
    def undo(self, person, then_redo):
        """A class edit that others have built on is left to the tests of the log."""
        last = self.plain.last_of(person)
        if last is None or (last.kind != "label" and last is not self.plain.actions[-1]):
            return
        for step in ["undo", "redo"] if then_redo else ["undo"]:
            if person == "ann":
                assert getattr(self.project, step)(author=person)
            else:
                self.send(step)
        if not then_redo:
            self.plain.actions = [one for one in self.plain.actions if one is not last]

    @rule(class_place=st.none() | places)
    def add_samples(self, class_place=None):
        batch = TABLE[len(self.plain.ids) :][:BATCH_ROWS]
        if batch.empty:
            return
        name = None if class_place is None else self.plain.answer(class_place)
        labels = {batch.id.iloc[0]: name} if name else {}
        assert self.project.add(batch, labels=labels or None) == list(batch.id)
        self.plain.ids += list(batch.id)
        self.plain.actions += [Action("", "import", labels)] if labels else []

    @rule(class_place=places, is_cleared=st.booleans())
    def add_samples_and_think_better_of_it(self, class_place, is_cleared):
        batch, name = TABLE[len(self.plain.ids) :][:BATCH_ROWS], self.plain.answer(class_place)
        if batch.empty or name is None:
            return
        added = self.project.add(batch, labels={batch.id.iloc[0]: "came with the batch"})
        self.give("bob", {added[1]: name})
        with pytest.raises(JgcvizError, match="labeled since"):
            self.project.undo_add()
        if is_cleared:
            self.give("ann", {added[1]: None})
        else:
            self.send("undo")
        assert self.project.undo_add() == added
        assert not self.page.is_current
        self.page = self.page.renewed()

    @rule()
    def start_an_audit(self):
        try:
            drawn = self.project.start_audit(3, seed=0)
        except JgcvizError:
            labeled = self.project.predictions().source.ne("none").sum()
            assert self.plain.audited() or labeled - len(self.plain.checked()) < 3
            return
        assert not self.plain.audited()
        self.note_audit(drawn)

    def note_audit(self, drawn):
        assert not self.plain.checked() & set(drawn)
        self.plain.audits.append(drawn)
        self.audit_id = self.page.audit_state("bob")["open"]["id"]

    @rule(accuracy=st.sampled_from([0.5, 0.9]))
    def aim_at_a_target(self, accuracy):
        was_open, due = self.plain.audited(), self.project.to_reach(accuracy, seed=0)
        if not was_open and self.page.audit_state("bob")["open"]:
            self.note_audit(due)
        assert was_open or not self.plain.checked() & set(due)
        assert due or "at least" in str(self.project.report()).lower()

    @rule(person=people, name=st.sampled_from(["rule", "crowd"]), start=places, shift=places)
    def add_or_remove_weak_labels(self, person, name, start, shift):
        plain, said = self.plain, {}
        if person == "bob" and name in plain.weak:
            self.send("remove_weak_labels", name=name)
        elif plain.classes:
            samples = plain.ids[start % 20 :: 2]
            said = {one: pick(plain.classes, TRUTH[ORDER][int(one)] + shift) for one in samples}
            self.project.add_weak_labels(name, said, author=(person := "ann"))
        else:
            return
        plain.actions.append(Action(person, "weak", source=name, said=said))

    @rule(person=people, count=st.integers(1, 3), class_place=places)
    def answer_the_audit(self, person, count, class_place):
        self.label(person, self.plain.audited()[:count], class_place)

    @rule()
    def end_the_audit(self):
        if self.plain.audited():
            self.send("end_audit", audit=self.audit_id)
            self.plain.actions.append(Action("bob", "end_audit", audit=len(self.plain.audits)))

    @rule()
    def turn_second_opinions_on_or_off(self):
        self.plain.shares_twice = not self.plain.shares_twice
        self.send("share_twice", percent=100 * self.plain.shares_twice)

    @rule(person=people, model=models)
    def change_the_model(self, person, model):
        if person == "ann":
            self.project.model = model
        else:
            self.page.choose_model(person, model)
        self.model = model

    @rule(person=people)
    def export(self, person):
        assert self.human_labels(self.exported(person)) == self.plain.labels

    def exported(self, person):
        if person == "ann":
            self.project.export(source := self.scratch / f"{next(self.numbers)}.parquet")
        else:
            self.page.download(person, source := BytesIO(), "parquet", Query(), Contents())
        return pd.read_parquet(source)

    @rule()
    def move_and_reopen(self):
        self.project.close()
        assert set(threading.enumerate()) <= self.threads_before
        assert self.human_labels(self.project.predictions()) == self.plain.labels
        moved = self.project.folder.rename(self.scratch / f"work{next(self.numbers)}")
        self.project = Project.open(moved)
        self.page = serve(self.project)

    @rule(start=places, class_place=places, model=models, audits=st.booleans())
    def all_at_once(self, start, class_place, model, audits):
        """The two label different samples, so the result does not depend on who is first."""
        one, other = (pick(self.plain.ids, start + step) for step in range(2))
        tasks = [
            self.add_samples,
            lambda: self.change_the_model("bob", model),
            lambda: self.project.suggest(3),
            lambda: self.exported("bob"),
            lambda: self.everything_shown_to("ann"),
        ]
        if audits:
            tasks.append(self.start_an_audit)
        else:
            tasks.append(lambda: self.label("ann", [one], class_place))
            tasks.append(lambda: self.label("bob", [other], class_place))
        with ThreadPoolExecutor(len(tasks)) as pool:
            for future in [pool.submit(task) for task in tasks]:
                future.result(PATIENCE)

    @rule()
    def settle(self):
        """All show the same scores, which owe nothing to the history or to the ground truth."""
        self.project.wait()
        table, samples = self.project.predictions(), TABLE[: len(self.plain.ids)]
        for person in PEOPLE:
            exported = self.exported(person)
            assert as_text(exported.label) == as_text(table.label)
        hidden = self.plain.hidden_from("bob")
        for row in table.index[(table.source == "model") & ~table.id.isin(hidden)]:
            card = self.page.card("bob", row)
            shown = card.tags if self.tags else [card.predicted]
            assert [*shown] == [*map(self.class_id, np.atleast_1d(table.label[row]))]
        folder = self.scratch / f"twin{next(self.numbers)}"
        with Project.create(folder, samples, model=self.model, tags=self.tags) as twin:
            for name in self.project.classes if self.tags else ():
                twin.add_class(name)
            twin.label(self.plain.state()[1])
            for source, said in self.plain.weak_input.items():
                if said:
                    twin.add_weak_labels(source, said)
            twin.wait()
            wanted = twin.predictions()
        np.testing.assert_allclose(table.confidence, wanted.confidence, atol=2e-3)
        is_clear = table.margin > 1e-3
        assert as_text(table.label[is_clear]) == as_text(wanted.label[is_clear])

    @invariant()
    def the_project_holds_what_was_done(self):
        table, classes, labels = (
            self.project.predictions(),
            {*self.plain.classes},
            self.plain.labels,
        )
        assert table.id.tolist() == self.project.ids == self.plain.ids
        assert set(self.project.classes) == classes
        assert self.project.model == self.model
        assert self.human_labels(table) == labels
        weak = self.plain.weak
        said = {name for one in weak.values() for name in one.values()}
        assert self.tags or set(table.label.dropna()) <= {*labels.values(), *said}
        for source, own in weak.items():
            found = self.project.find(where={source: [*classes]})
            assert set(found) == own.keys()
        assert (table.label.isna() == (table.source == "none")).all()
        assert table.confidence.between(0, 1).all()

    @invariant()
    def nobody_sees_what_they_are_yet_to_judge(self):
        for person in PEOPLE:
            hidden = set(map(int, self.plain.hidden_from(person)))
            assert self.everything_shown_to(person) == set(range(len(self.plain.ids))) - hidden
            for row in hidden:
                card = self.page.card(person, row)
                assert (card.label, card.predicted, card.nearest, card.said) == (None, None, (), ())
                assert self.page.explanation(person, row) is None

    def everything_shown_to(self, person):
        """The rows that any part of the page lists, colours or links to."""
        page = self.page
        page.frame(person, person, Marking(), ("", ""))
        listed = page.find(person, Query(), "+@class")[0].tolist()
        rows = {*listed, *(one.row for one in page.insights(person)["review"])}
        for row in listed[::12]:
            card, why = page.card(person, row), page.explanation(person, row)
            links = [
                *card.nearest,
                *card.conflicts,
                *([*why.neighbours, *why.labels] if why else []),
            ]
            rows |= {one.row for one in links}
        if every_row := page.classes_of_rows(person):
            rows |= set(np.flatnonzero(every_row[bool(self.tags)] != NO_CLASS).tolist())
            for bits in every_row[4:]:
                rows |= set(np.flatnonzero(bits.any(axis=1)).tolist())
        if heatmaps := page.heatmaps(person):
            rows |= set(heatmaps.side.rows)
        if findings := page.audit_findings(person):
            rows |= {row for _, _, cell in findings["cells"] for row in cell}
        classes = page.colours(person, "@class")
        unlabeled = classes["legend"].index("-1") if "-1" in classes["legend"] else None
        has_class = (
            at != unlabeled and (not self.tags or (at >= 0 and classes["legend"][at]))
            for at in classes["places"]
        )
        return rows | set(itertools.compress(itertools.count(), has_class))


class TwoPeopleWithTags(TwoPeople):
    """An answer is a dict of each tag that it gives or denies."""

    plain_model, tags = PlainTags, True

    @staticmethod
    def human_labels(table):
        own = table[table.source == "human"]
        return {one: tuple(sorted(tags)) for one, tags in zip(own.id, own.label, strict=True)}

    def group(self, sample, cells):
        if cells is None:
            return super().group(sample, None)
        given, denied = ([{"name": n} for n in cells if cells[n] == one] for one in (True, False))
        return {"given": given, "denied": denied, "rows": [int(sample)]}

    def lassoed(self, name, samples, count):
        """It gives or denies one tag, where that is open."""
        known = self.plain.state()[1]
        return {name: count % 2 == 0}, [one for one in samples if name not in known.get(one, ())]

    @rule(person=people, model=models)
    def change_the_model(self, person, model):
        if model["name"] == "default":
            super().change_the_model(person, model | {"n_neighbors": 8})
            return
        with pytest.raises(JgcvizError, match="Tags need the default model"):
            super().change_the_model(person, model)

    @invariant()
    def an_answer_on_a_tag_outweighs_the_model(self):
        table, cells = self.project.predictions().set_index("id"), self.plain.state()[1]
        partial = table[table.source == "partial"]
        assert {*partial.index} == {one for one in cells if cells[one]} - self.plain.labels.keys()
        for sample, row in partial.iterrows():
            assert {name: name in row.label for name in row.answered} == cells[sample]


TestTwoPeople, TestTwoPeopleWithTags = TwoPeople.TestCase, TwoPeopleWithTags.TestCase
# A failure that depends on timing cannot be shrunk. EXAMPLES=500 makes a long search.
TestTwoPeople.settings = TestTwoPeopleWithTags.settings = settings(
    max_examples=int(os.environ.get("EXAMPLES", "6")),
    stateful_step_count=30,
    phases=[Phase.generate],
)
