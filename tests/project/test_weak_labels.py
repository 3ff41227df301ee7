import numpy as np
import pandas as pd
import pytest
from internals import serve
from samples import tickets

from jgcviz import Classifier, JgcvizError, Project
from jgcviz.core.inspecting import inspect

TABLE, TRUTH = tickets()
TEXTS = TABLE[["id", "text"]]


def accuracy(project):
    project.wait()
    table = project.predictions()
    return (table.label == TRUTH[table.id].to_numpy()).mean()


def answer(project, count):
    for _ in range(count // 10):
        project.label(TRUTH[project.suggest(10)].to_dict())


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "work", TABLE[:200], weak_labels=["guess:sure"]) as opened:
        yield opened


def test_odd_errors_fall_out_before_the_first_answer(project):
    table = project.predictions()
    assert set(table.source) == {"model"}
    assert (TABLE.guess == TRUTH.to_numpy()).mean() < 0.85 < 0.93 < accuracy(project)
    assert not {"guess", "sure"} & {
        name for name, _ in serve(project).previews([0], whole=True)[0].cells
    }


def test_answers_mend_a_systematic_error_and_estimate_the_source(tmp_path):
    said = TRUTH.replace({"refund": "rate"}).where(np.arange(240) % 10 > 0, TRUTH)
    with Project.create(tmp_path / "work", TEXTS) as project:
        project.add_weak_labels("rule", said)
        assert accuracy(project) < 0.9
        answer(project, 30)
        assert accuracy(project) > 0.95
        record = project.weak_sources().loc["rule"]
    assert (record.labels, record.answered) == (240, 30)
    assert record.right == pytest.approx((said == TRUTH).mean(), abs=0.06)
    assert record.disputed > 40


@pytest.mark.parametrize("kind", ["useless", "hostile"])
def test_a_bad_source_is_outweighed(tmp_path, kind):
    said = np.random.default_rng(0).permutation(TRUTH) if kind == "useless" else np.roll(TRUTH, 1)
    with Project.create(tmp_path / "work", TEXTS.assign(bad=said), weak_labels="bad") as project:
        answer(project, 50)
        with_source = accuracy(project)
        assert serve(project).sources("")["accounts"][0].is_set_aside == (kind == "useless")
        project.remove_weak_labels("bad")
        assert with_source >= accuracy(project) - 0.01


def test_each_change_is_one_action_and_outlives_a_restart(project):
    before = project.predictions()
    project.add_weak_labels(
        "crowd", {"t0": "Card.", "t1": "loan", "t2": None}, confidence={"t0": 1}
    )
    project.add_weak_labels("crowd", {"t3": "card"})
    project.remove_weak_labels("guess")
    assert project.weak_sources().labels.to_dict() == {"crowd": 1}
    project.close()
    with Project.open(project.folder) as again:
        assert again.undo() and again.undo()
        assert again.weak_sources().labels.to_dict() == {"guess": 200, "crowd": 2}
        assert again.classes == ["card", "rate", "refund", "loan"]
        assert again.undo() and not again.undo()
        again.wait()
        pd.testing.assert_frame_equal(again.predictions(), before, atol=1e-3)


def test_they_follow_the_classes(project):
    project.merge_classes("refund", "rate")
    assert len(project.find(where={"guess": "rate"})) == (TABLE.guess[:200] != "card").sum()
    project.delete_class("card")
    project.wait()
    assert project.weak_sources().labels["guess"] == (TABLE.guess[:200] != "card").sum()
    assert set(project.predictions().label.dropna()) <= {"rate"}


def test_a_batch_brings_its_own_and_meets_the_rules(project):
    page, query = serve(project), {"text": "stolen"}
    rule = {"kind": "add_rule", "client": "a-1", "seq": 1, "name": "thief", "class": 0}
    hits = TABLE.text.str.contains("stolen")
    [result] = page.deliver([rule | {"query": query}])["results"]
    assert f"for {hits[:200].sum()} samples" in result["news"]
    project.rename_class("card", "cards")
    project.add(TABLE[200:220])
    project.add(TEXTS[220:])
    assert project.weak_sources().labels.to_dict() == {"guess": 220, "thief": hits.sum()}
    assert project.classes == ["cards", "rate", "refund"]
    project.undo_add()
    project.undo_add()
    assert project.weak_sources().labels.to_dict() == {"guess": 200, "thief": hits[:200].sum()}
    unfit = rule | {"seq": 2, "query": {"where": [{"field": "@class", "values": [0]}]}}
    assert "own columns" in page.renewed().deliver([unfit])["results"][0]["refused"]


def test_a_batch_says_what_it_lacks_and_revives_no_deleted_class(project):
    assert "lack the column 'guess'" in str(project.preview_add(TEXTS[200:]))
    project.delete_class("refund")
    kept = (TABLE.guess[200:] != "refund").sum()
    assert f"and {kept} weak labels" in str(project.preview_add(TABLE[200:]))
    project.add(TABLE[200:].assign(sure="High"))
    assert project.classes == ["card", "rate"]


def test_an_audit_hides_them(project):
    page = serve(project)
    row = project.ids.index(project.start_audit(5, seed=0)[0])
    assert page.card("", row).said == ()
    assert page.colours("", "@said:guess")["places"][row] in (-1, 3)
    assert page.sources("")["accounts"][0].whole.labels == 195


def test_unseen_samples_and_a_saved_classifier_use_them(project, tmp_path):
    predicted = project.predict(TABLE[200:]).label
    assert (predicted == TRUTH[200:].to_numpy()).mean() > 0.9
    project.export(tmp_path / "model.jgcviz")
    loaded = Classifier.load(tmp_path / "model.jgcviz")
    assert loaded.predict(TABLE.text[200:].tolist()).tolist() == predicted.tolist()


def test_rows_outside_the_graph_keep_their_own_weak_label(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)), columns=[*"xyz"])
    table["guess"] = np.random.default_rng(1).choice(["a", "b"], 400)
    model = {"graph_size": 100}
    with Project.create(tmp_path / "work", table, weak_labels="guess", model=model) as project:
        project.wait()
        assert (project.predictions().label == table.guess).mean() > 0.95


def test_the_column_comes_back_as_it_was_written(tmp_path):
    table = TABLE.assign(guess=TABLE.guess.where(TABLE.index != 3, "**Card**"), sure="85%")
    table.to_csv(tmp_path / "in.csv", index=False)
    roles = {"sure": "confidence", "guess": "weak"}
    with Project.create(tmp_path / "work", tmp_path / "in.csv", roles=roles) as project:
        assert project.classes == ["card", "rate", "refund"]
        assert serve(project).card("", 3).said[0].confidence == 0.85
        project.export(tmp_path / "out.csv", columns=True)
    assert pd.read_csv(tmp_path / "out.csv")[table.columns].equals(table)


def test_a_full_label_column_gets_a_question_until_it_has_a_role(tmp_path):
    TABLE.rename(columns={"guess": "label"}).to_csv(path := tmp_path / "in.csv", index=False)
    assert inspect([path], {})["unowned"] == "label"
    summary = inspect([path], {"weak_labels": "label"})
    assert (summary["unowned"], summary["weak"], summary["truth"]) == (None, 240, 0)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"weak_labels": "gues"}, "no column 'gues'"),
        ({"weak_labels": "sure"}, "holds fractions"),
        ({"weak_labels": "guess:mood"}, "'t0' is 'error', which is no number"),
        ({"weak_labels": "guess", "labels": "guess"}, "role labels already"),
        ({"roles": {"sure": "confidence"}}, "needs a column of weak labels"),
    ],
)
def test_unusable_columns_are_refused(tmp_path, options, words):
    with pytest.raises(JgcvizError, match=words):
        Project.create(tmp_path / "work", TABLE.assign(mood="error"), **options)


@pytest.mark.parametrize(
    ("mapping", "confidence", "words"),
    [
        ({"nobody": "card"}, None, "no sample with the id"),
        ({"t0": ["card"]}, None, "must be text"),
        ({"t0": None}, None, "gives no sample a class"),
        ({"t0": "card"}, {"t0": "high"}, "must be a number"),
        (["card"], None, "must map ids"),
    ],
)
def test_an_unusable_mapping_changes_nothing(project, mapping, confidence, words):
    with pytest.raises(JgcvizError, match=words):
        project.add_weak_labels("guess", mapping, confidence=confidence)
    assert not project.undo()
