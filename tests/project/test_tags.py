import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from internals import serve
from PIL import Image
from samples import TOPICS, tagged_tickets

from jgcviz import Classifier, JgcvizError, Project
from jgcviz.core.inspection.heatmaps import Show
from jgcviz.core.inspection.study.keeper import study_of
from jgcviz.core.inspection.study.plan import Plan
from jgcviz.core.matching.conditions import Condition
from jgcviz.core.search.query import Query
from jgcviz.progress import silent

TABLE, TRUTH = tagged_tickets()
IDS = list(TRUTH)


def create(folder, source=TABLE, **options):
    return Project.create(folder, source, tags=True, encoders="none", **options)


@pytest.fixture
def project(tmp_path):
    with create(tmp_path / "work") as made:
        for name in TOPICS:
            made.add_class(name)
        yield made


def teach(project, samples):
    project.label({one: TRUTH[one] for one in samples})
    project.wait()


def rows(project, **options):
    return project.predictions(**options).set_index("id")


def share_right(table):
    own = table[table.source == "model"]
    return np.mean([tags == TRUTH[one] for one, tags in own.label.items()])


def test_it_starts_from_the_names_and_learns_from_its_own_questions(project):
    at_first = rows(project)
    has_word = TABLE.set_index("id").text.str.contains("refund")
    assert all("refund" in tags for tags in at_first.label[has_word])
    for _ in range(4):
        teach(project, project.suggest(10))
    assert share_right(at_first) < 0.7 < 0.95 < share_right(rows(project))


def test_a_tag_of_which_nothing_is_known_goes_to_no_sample(project):
    teach(project, IDS[:20])
    project.add_class("weather")
    project.wait()
    assert rows(project, wide=True)["tag:weather"].sum() == 0


def test_an_answer_is_whole_empty_or_partial(project):
    project.label({"t0": ["rate", "card"], "t1": [], "t2": {"card": True, "rate": False}})
    table = rows(project, probabilities=True, wide=True)
    assert table.label[:2].tolist() == [["card", "rate"], []]
    assert table.source[:4].tolist() == ["human", "human", "partial", "model"]
    assert table.answered[:4].tolist() == [None, None, ["card", "rate"], None]
    partial = table.loc["t2"]
    assert (partial["probability:card"], partial["probability:rate"]) == (1, 0)
    assert 0 < partial["probability:refund"] < 1
    assert table["tag:card"][:3].tolist() == [1, 0, 1]
    project.label({"t2": {"refund": False}})
    assert rows(project).loc["t2", ["label", "source"]].tolist() == [["card"], "human"]
    assert project.undo()
    assert rows(project).source["t2"] == "partial"


def test_a_later_tag_is_open_on_earlier_answers(project):
    project.delete_class("refund")
    project.label({one: [t for t in TRUTH[one] if t != "refund"] for one in IDS[:60]})
    project.add_class("late")
    project.label({one: {"late": "refund" in TRUTH[one]} for one in IDS[60:120]})
    project.wait()
    earlier = rows(project)[:60]
    assert set(earlier.source) == {"partial"}
    found = [("late" in tags) == ("refund" in TRUTH[one]) for one, tags in earlier.label.items()]
    assert np.mean(found) > 0.9


def test_a_merge_joins_the_answers_and_a_later_denial_holds(project):
    project.label({"t0": ["card"], "t1": ["rate"], "t2": []})
    project.add_class("typo")
    project.merge_classes("typo", "rate")
    project.merge_classes("card", "rate")
    assert rows(project).label[:3].tolist() == [["rate"], ["rate"], []]
    assert set(rows(project).source[:3]) == {"human"}
    project.label({"t0": {"rate": False}})
    assert rows(project).label["t0"] == []
    assert project.undo() and project.undo()
    assert rows(project).label[:2].tolist() == [["card"], ["rate"]]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("card;rate", "must be a list"),
        (["a|b"], "cannot hold a bar"),
        ([["card"]], "must be text"),
        ([""], "cannot be empty"),
        ({"card": "yes"}, "True or False"),
        ([f"tag {number}" for number in range(300)], "limit is 300 tags"),
    ],
)
def test_a_bad_answer_is_refused_whole(project, answer, words):
    with pytest.raises(JgcvizError, match=words):
        project.label({"t0": ["card"], "t1": answer})
    assert set(rows(project).source) == {"model"}


def test_what_cannot_follow_says_so(project):
    with pytest.raises(JgcvizError, match="Tags need the default model"):
        project.model = "lgc"
    with pytest.raises(JgcvizError, match="cannot be asked for tags"):
        project.preview_llm("http://127.0.0.1:9/v1", "any")
    with pytest.raises(JgcvizError, match="cannot run on tags"):
        study_of(project._workspace, Plan(), silent)


def test_a_live_answer_moves_the_scores_as_learning_again_would(project):
    teach(project, IDS[:40])
    snapshot = project._workspace.model.settled()
    follower = snapshot.fit.follower()
    project.label({"t50": TRUTH["t50"], "t3": None, "t4": ["card", "rate"]})
    later = project._workspace.model.settled()
    assert not follower.scores_for(later.evidence).is_behind
    model, nodes = snapshot.fit.learned, later.evidence.samples
    targets = np.zeros(model.soft_labels.shape)
    targets[nodes] = later.evidence.classes - model.frequency
    inverse = model.kernel_system.inverse(np.where(later.evidence.has_answer, 0, -1))
    wanted = model.gain * inverse.soft_labels(targets) + model.offset
    np.testing.assert_allclose(follower.scores_for(later.evidence).values, wanted, atol=1e-3)


def test_one_solve_with_open_cells_equals_a_regression_for_each_tag(project):
    teach(project, IDS[:12])
    model = project._workspace.model.settled().fit.learned
    rng, system = np.random.default_rng(0), model.kernel_system
    targets, is_known = rng.normal(size=(12, 3)), rng.random((12, 3)) < 0.6
    completed, left_out = model.inverse().completed(targets, is_known)
    kernel = system.kernel.between(system.inputs[model.nodes], system.inputs[model.nodes])

    def predicted(item, tag):
        others = np.flatnonzero(is_known[:, tag] & (np.arange(12) != item))
        among = kernel[np.ix_(others, others)] + system.noise * np.eye(len(others))
        return kernel[item, others] @ np.linalg.solve(among, targets[others, tag])

    wanted = np.array([[predicted(item, tag) for tag in range(3)] for item in range(12)])
    np.testing.assert_allclose(left_out, wanted, atol=1e-4)
    np.testing.assert_allclose(completed, np.where(is_known, targets, wanted), atol=1e-4)


def test_a_screenful_of_one_tags_members_does_not_give_it_to_everything(project):
    teach(project, IDS[:20])
    project.label({one: {"card": True} for one in IDS[20:140] if "card" in TRUTH[one]})
    project.wait()
    assert share_right(rows(project)[140:]) > 0.85


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl", "parquet"])
@pytest.mark.parametrize("columns", [False, True])
def test_an_export_gives_back_the_answers_and_no_prediction(project, tmp_path, ending, columns):
    project.rename_class("rate", "rate; fees, and so on")
    project.label({"t0": project.classes[:2], "t1": [], "t2": {"card": False, "refund": True}})
    path = tmp_path / f"labels.{ending}"
    project.export(path, columns=columns, wide=True, probabilities=True)
    with create(
        tmp_path / "again", *([path] if columns else []), labels=None if columns else path
    ) as again:
        table = rows(again)
        assert table.source[:4].tolist() == ["human", "human", "partial", "model"]
        assert table.label[:2].tolist() == [["card", "rate; fees, and so on"], []]
        assert table.answered["t2"] == ["card", "refund"]
        assert {"card", "refund"} & {*table.label["t2"]} == {"refund"}
    with pytest.raises(JgcvizError, match="--tags"):
        Project.create(tmp_path / "plain", TABLE, labels=path, encoders="none")


def test_tags_are_joined_in_text_and_lists_in_json(project, tmp_path):
    project.label({"t0": ["card", "rate"]})
    project.export(tmp_path / "a.csv", wide=True)
    project.export(tmp_path / "a.jsonl")
    first = pd.read_csv(tmp_path / "a.csv", dtype=str).iloc[0]
    assert first[["label", "tag:card", "tag:refund"]].tolist() == ["card|rate", "1", "0"]
    assert json.loads((tmp_path / "a.jsonl").read_text().splitlines()[0])["label"] == [
        "card",
        "rate",
    ]


def test_a_photo_goes_into_the_folder_of_each_tag(tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for number, pixels in enumerate(np.random.default_rng(0).integers(0, 255, (4, 9, 9), np.uint8)):
        Image.fromarray(pixels).save(photos / f"{number}.png")
    with create(tmp_path / "work", photos) as project:
        project.label({"0.png": ["a", "b"], "1.png": [], "2.png": ["a"], "3.png": ["b"]})
        project.export(tmp_path / "sorted.zip")
    with zipfile.ZipFile(tmp_path / "sorted.zip") as archive:
        assert sorted(archive.namelist()) == [
            "a/0.png",
            "a/2.png",
            "b/0.png",
            "b/3.png",
            "no tag/1.png",
        ]


def test_an_audit_judges_whole_samples_and_each_tag(project, tmp_path):
    teach(project, IDS[:8])
    frozen, drawn = rows(project).label, project.start_audit(80, seed=0)
    project.label({drawn[0]: {"card": "card" in TRUTH[drawn[0]]}})
    teach(project, drawn[1:])
    with pytest.raises(JgcvizError, match="No audit has been finished"):
        project.report()
    teach(project, drawn[:1])
    report, right = project.report(), sum(frozen[one] == TRUTH[one] for one in drawn)
    assert 0 < right < 80
    assert f"found {right} right, {80 - right} wrong" in str(report)
    assert "had every tag right" in str(report)
    said, true = (np.array(["card" in tags[one] for one in drawn]) for tags in (frozen, TRUTH))
    card = report.classes.loc["card"]
    assert card.precision == pytest.approx((said & true).sum() / said.sum())
    assert card.recall == pytest.approx((said & true).sum() / true.sum())
    assert card.share_low <= np.mean(["card" in tags for tags in TRUTH.values()]) <= card.share_high
    project.export(tmp_path / "audited.parquet", audited=True)
    table = pd.read_parquet(tmp_path / "audited.parquet").set_index("id")
    assert (table.check == "right").sum() == right
    assert [list(one) for one in table.audited_label[8:]] == frozen[8:].tolist()
    project.export(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "Tag by tag" in page
    for one in (one for one in drawn if frozen[one] != TRUTH[one]):
        pairs = (frozen[one], TRUTH[one]), (TRUTH[one], frozen[one])
        extra, missed = (", ".join(tag for tag in a if tag not in b) for a, b in pairs)
        assert re.search(f"<b>{one}</b>.*<td>{extra}</td><td>{missed}</td>", page)


def test_a_guarantee_holds_until_a_tag_is_added(project, tmp_path):
    while due := project.to_reach(0.9, seed=0):
        teach(project, due)
    assert "at least 90% of all 200 samples have every tag right" in str(project.report())
    table = rows(project)
    assert np.mean([table.label[one] == TRUTH[one] for one in IDS]) >= 0.9
    assert (table.source == "human").sum() < 150
    project.add_class("urgent")
    with pytest.raises(JgcvizError, match="did not ask about 'urgent'"):
        project.report()
    assert "no longer counts" in project.export(tmp_path / "labels.csv")[0]
    project.delete_class("urgent")
    assert project.to_reach(0.9) == []


def test_weak_tags_predict_at_once_and_answers_set_a_useless_source_aside(project):
    project.add_weak_labels("model", TRUTH)
    assert share_right(rows(project)) > 0.95
    project.add_weak_labels("model", dict(zip(IDS, [*TRUTH.values()][::-1], strict=True)))
    assert share_right(rows(project)) < 0.4
    teach(project, IDS[:60])
    assert share_right(rows(project)) > 0.85
    [figures] = project.weak_sources().to_dict("records")
    agreed = sum(
        TRUTH[one] == TRUTH[other] for one, other in zip(IDS[:60], IDS[::-1], strict=False)
    )
    assert (figures["labels"], figures["answered"], figures["agreed"]) == (200, 60, agreed)
    assert figures["right"] < 0.3
    assert set(project.find(where={"model": "rate"})) == {
        one for one, other in zip(IDS, IDS[::-1], strict=True) if "rate" in TRUTH[other]
    }


def test_filters_find_any_of_some_tags_or_none(project):
    teach(project, IDS[:199])
    project.label({"t199": {"card": "card" in TRUTH["t199"]}})
    known = set(IDS[:199])
    found = set(project.find(where={"label": ["card", "rate"]})) & known
    assert found == {one for one in known if {"card", "rate"} & {*TRUTH[one]}}
    assert set(project.find(where={"label": None})) & known == {
        one for one in known if not TRUTH[one]
    }
    assert project.find(where={"source": "partial"}) == ["t199"]
    assert project.suggest(5, seeking="card") == []


def test_an_opened_tag_sorts_by_its_own_probability(project):
    teach(project, IDS[:20])
    query = Query(where=(Condition("@class", (1,)),))
    found = serve(project).find("", query, "-@probability").rows
    assert project.predictions(probabilities=True)["probability:rate"][
        found
    ].is_monotonic_decreasing


def test_review_lists_a_forgotten_tag_and_two_people_who_differ(project):
    forgotten, other = [one for one in IDS if TRUTH[one] == ["card", "rate"]][:2]
    teach(project, IDS[:120])
    project.label({forgotten: ["card"]})
    project.label({other: ["card", "rate"]}, author="ann")
    project.label({other: {"refund": True}}, author="bob")
    reasons = project.review().set_index("id").reason
    assert reasons[forgotten] == "the other answers suggest rate"
    assert reasons[other].endswith("ann said not refund, bob said refund")


def test_agreement_counts_whole_samples_and_kappa_each_tag(project):
    page = serve(project)
    project.label({"t0": ["card"], "t1": ["rate"]}, author="ann")
    for seq, (row, given) in enumerate([(0, ["card"]), (1, ["rate", "card"])], 1):
        group = {"rows": [row], "given": [{"name": one} for one in given]}
        group["denied"] = [{"name": one} for one in TOPICS if one not in given]
        action = {"kind": "label", "client": "b", "seq": seq, "author": "bob", "second": True}
        page.deliver([action | {"groups": [group]}])
    team = page.insights("bob")["team"]
    assert (team["pairs"], team["agreed"], team["kappa"]) == (2, 1, pytest.approx(2 / 3))


def test_the_ideal_graph_is_the_overlap_of_tags(tmp_path):
    with create(tmp_path / "work", truth=TRUTH) as project:
        teach(project, IDS[:10])
        page, samples = serve(project), IDS[:30]
        found = page.heatmaps("", show=Show.SELECTION, rows=list(range(30)))
        sets = [set(TRUTH[one]) for one in found.side.ids]
        assert set(found.side.ids) == set(samples)
        wanted = [[len(a & b) / max(1, len(a | b)) for b in sets] for a in sets]
        np.testing.assert_allclose(found.graphs[2], wanted, atol=1e-6)
        assert np.abs(found.graphs[1] - found.graphs[0]).max() > 0
        assert page.rounds("").figures[2].components == 1
        assert all(page.heatmaps("", show=show) for show in Show)


def test_a_saved_classifier_scores_new_texts_as_the_project_scores_its_own(project, tmp_path):
    teach(project, IDS[:40])
    project.label({"t40": {"card": True}})
    project.classifier().save(tmp_path / "tags.jgcviz")
    classifier, own = Classifier.load(tmp_path / "tags.jgcviz"), rows(project, probabilities=True)
    texts = TABLE.text[50:].tolist()
    wanted = own[[f"probability:{name}" for name in classifier.classes_]][50:]
    np.testing.assert_allclose(classifier.predict_proba(texts), wanted, atol=0.1)
    assert classifier.predict(["my card pin is blocked, and the euro rate"])[0] == ["card", "rate"]


def test_added_samples_bring_their_tags_under_the_present_names(tmp_path):
    with create(
        tmp_path / "work", TABLE[:150], labels={one: TRUTH[one] for one in IDS[:40]}
    ) as project:
        project.rename_class("rate", "rates")
        batch = TABLE[150:].assign(label=["rate;Card"] + [""] * 49)
        assert project.add(batch) == IDS[150:]
        table = rows(project)
        assert (table.label["t150"], table.source["t150"]) == (["card", "rates"], "human")
        assert set(table.source[151:]) == {"model"}
        assert project.undo_add() == IDS[150:]
        with pytest.raises(JgcvizError, match="cannot change"):
            project.add(batch, tags=False)


def test_rows_outside_a_sampled_graph_get_tags(tmp_path):
    with create(tmp_path / "work", model={"graph_size": 100}) as project:
        teach(project, IDS[:50])
        outside = project._workspace.model.settled().node_of < 0
        assert share_right(rows(project)[outside]) > 0.5  # by chance, one in seven


def test_a_project_is_copied_into_one_of_tags(tmp_path):
    with Project.create(tmp_path / "old", TABLE[:150], encoders="none") as old:
        old.add_class("card", "Anything about cards")
        old.add(TABLE[150:160])
        old.undo_add()
        old.add(TABLE[150:])
        old.label({"t0": "card", "t1": "card;rate", "t170": "rate"})
        old.add_weak_labels("guess", {"t5": "card;rate"})
        with Project.create(tmp_path / "new", old.folder, tags=True) as new:
            table = rows(new)
            assert (new.ids, new.classes) == (IDS, ["card", "rate"])
            assert table.label[["t0", "t1", "t170"]].tolist() == [
                ["card"],
                ["card", "rate"],
                ["rate"],
            ]
            assert new.find(where={"guess": "rate"}) == ["t5"]
            assert {"t0", "t1", "t170"} <= set(new.start_audit(200))
            assert (
                new._workspace.book.labels.classes.living[0].description == "Anything about cards"
            )
            assert new._workspace.folder.uid != old._workspace.folder.uid
        assert old.classes == ["card", "card;rate", "rate"]
    with pytest.raises(JgcvizError, match="tags already"):
        Project.create(tmp_path / "third", tmp_path / "new", tags=True)


def test_the_answers_are_rescued_from_damaged_data(project, tmp_path):
    project.label({"t0": ["card", "rate"], "t1": [], "t2": {"card": False}})
    project.close()
    (project.folder / "views/0.npz").write_bytes(b"lost")
    Project.recover(project.folder)
    [rescued] = project.folder.glob("rescued-labels-*.csv")
    with create(tmp_path / "again", labels=rescued) as again:
        table = rows(again)
        assert table.label[:2].tolist() == [["card", "rate"], []]
        assert table.answered["t2"] == ["card"]
