"""A project runs the model that made it, as it ran then, or says why not."""

import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from internals import rewrite_description

from jgcviz import Classifier, JgcvizError, Project
from jgcviz.cli import main
from jgcviz.core.opening import open_to_serve
from jgcviz.datasets import first_portion

TEXTS = pd.DataFrame({"text": ["cat", "dog", "cat cat", "dog dog"]})
LABELS = {"0": "cat", "1": "dog"}
GERMAN = ["Mein Hund bellt die ganze Nacht", "Die Aktien fielen am Montag deutlich"]


@pytest.fixture
def work(tmp_path):
    return tmp_path / "work"


def last_view(project):
    return project._workspace.dataset.views[-1]


def as_earlier_release(folder):
    description = json.loads((folder / "project.json").read_text())
    for view in description["views"]:
        del view["revision"]
    rewrite_description(folder, description)


def give_prompts(model, **prompts):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(str(model), prompts=prompts).save(str(model), create_model_card=False)
    return SentenceTransformer(str(model))


def test_a_relative_folder_is_found_from_anywhere(text_model, work, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.chdir(tmp_path)
    Project.create(work, TEXTS, labels=LABELS, encoders="tiny").close()
    monkeypatch.chdir(work)
    with Project.open(work) as project:
        assert project.encoders == [str(text_model.resolve())]
        assert project.add(["cat dog"]) == ["4"]


def test_a_copy_is_the_same_model_and_a_lost_folder_is_named(text_model, work, tmp_path):
    with Project.create(work, TEXTS, labels=LABELS, encoders=text_model) as project:
        expected = project.predict(["cat dog"])
        os.utime(text_model / "model.safetensors", (1, 1))
        (text_model / "notes.txt").write_text("Trained on Monday")
        pd.testing.assert_frame_equal(project.predict(["cat dog"]), expected)
        copy = shutil.copytree(text_model, tmp_path / "moved/tiny", copy_function=shutil.copy)
        shutil.rmtree(text_model)
        with pytest.raises(JgcvizError, match=r"no folder .*tiny"):
            project.predict(["cat dog"])
        pd.testing.assert_frame_equal(project.predict(["cat dog"], encoders=copy), expected)


def test_a_changed_folder_is_refused_until_all_is_encoded_anew(text_model, retrain, work, caplog):
    with Project.create(work, TEXTS, labels=LABELS, encoders=text_model) as project:
        project.classifier().save(saved := work.with_suffix(".jgcviz"))
    retrain()
    with Project.open(work) as project:
        for use in project.add, project.predict, Classifier.load(saved).predict:
            with pytest.raises(JgcvizError, match=r"tiny has changed.*--encoder"):
                use(["cat"])
        assert project.find("cat") == ["0", "2"]
        assert "tiny has changed" in caplog.text
        project.encoders = text_model
        project.add(["dog"], keep_repeats=True)
        np.testing.assert_allclose(*last_view(project).values[[1, 4]], atol=1e-5)
        assert len(project.find("cat")) == 5


def test_late_encoding_refuses_a_changed_folder(text_model, retrain, work, tmp_path, monkeypatch):
    monkeypatch.setattr(first_portion, "FIRST_CHARACTERS", 100)
    source = tmp_path / "texts.csv"
    pd.DataFrame({"text": [f"cat and dog n{at}" for at in range(60)]}).to_csv(source, index=False)
    open_to_serve([source], {"encoders": str(text_model)}, work, None).close()
    retrain()
    with Project.open(work) as project, pytest.raises(JgcvizError, match="tiny has changed"):
        project.predictions()


def test_two_folders_of_one_name_stay_apart(text_model, retrain, work, tmp_path):
    earlier = shutil.copytree(text_model, tmp_path / "earlier/tiny")
    with Project.create(work, TEXTS, encoders=[earlier, retrain()]) as project:
        project.add(["dog"], keep_repeats=True)
        for view in project._workspace.dataset.views[-2:]:
            np.testing.assert_allclose(view.values[4], view.values[1], atol=1e-5)


@pytest.mark.parametrize(
    ("prompts", "of_samples", "of_searches"),
    [
        ({"query": "cat ", "document": "dog "}, "dog ", "cat "),
        ({"query": "cat ", "passage": "dog "}, "dog ", "cat "),
        ({"query": "cat "}, "", "cat "),
        ({"query": "cat ", "Classification": "dog "}, "dog ", "dog "),
    ],
)
def test_a_models_own_prompts_are_used(text_model, work, prompts, of_samples, of_searches):
    library = give_prompts(text_model, **prompts)
    samples = library.encode(list(TEXTS.text), prompt=of_samples, normalize_embeddings=True)
    search = library.encode(["cat"], prompt=of_searches, normalize_embeddings=True)
    with Project.create(work, TEXTS, encoders=text_model) as project:
        np.testing.assert_allclose(last_view(project).values, samples, atol=1e-5)
        [cosines] = project._workspace.model.meaning.fits(project._workspace.dataset, ["cat"])
    np.testing.assert_allclose(cosines, samples @ search.T, atol=1e-5)


def test_an_earlier_project_goes_on_without_prompts(text_model, work):
    Project.create(work, TEXTS, encoders=text_model).close()
    as_earlier_release(work)
    give_prompts(text_model, query="cat ", document="dog ")
    with Project.open(work) as project:
        project.encoders = text_model
        project.add(["dog"], keep_repeats=True)
        view = last_view(project)
        [cosines] = project._workspace.model.meaning.fits(project._workspace.dataset, ["cat"])
    assert view.revision is None
    np.testing.assert_allclose(view.values[4], view.values[1], atol=1e-5)
    np.testing.assert_allclose(cosines[:, 0], view.values @ view.values[0], atol=1e-5)


def drop_weights(model, part):
    from safetensors.torch import load, save_file

    weights = load((model / "model.safetensors").read_bytes())
    kept = {name: values for name, values in weights.items() if part not in name}
    save_file(kept, model / "model.safetensors", {"format": "pt"})


def test_missing_weights_are_refused_unless_they_are_not_used(text_model, work, tmp_path, caplog):
    drop_weights(text_model, "pooler")
    Project.create(work, TEXTS, labels=LABELS, encoders=text_model).close()
    drop_weights(text_model, "attention.self.query")
    with pytest.raises(JgcvizError, match=r"tiny lacks weights, such as .*query"):
        Project.create(tmp_path / "other", TEXTS, encoders=text_model)
    as_earlier_release(work)
    with Project.open(work) as project:
        project.wait()
        assert project.predictions().label.tolist() == ["cat", "dog", "cat", "dog"]
    assert "tiny lacks weights" in caplog.text


def test_a_search_that_the_model_cannot_read_does_not_end_the_others(text_model, work):
    with Project.create(work, TEXTS, encoders=text_model) as project:
        with pytest.raises(JgcvizError, match="cannot describe"):
            project.find("\ud800")
        assert len(project.find("cat")) == 4


def test_a_missing_vocabulary_is_refused(text_model, work):
    (text_model / "vocab.txt").unlink()
    with pytest.raises(JgcvizError, match="tiny lacks its tokenizer"):
        Project.create(work, TEXTS, encoders=text_model)


@pytest.mark.parametrize(("name", "is_english"), [("all-MiniLM-L6-v2", True), ("other", False)])
def test_another_language_than_the_models_is_noted(text_model, work, caplog, name, is_english):
    model, batch = text_model.rename(text_model.with_name(name)), work.with_suffix(".csv")
    with Project.create(work, TEXTS, labels=LABELS, encoders=model) as project:
        project.predict(["The dog barks all night long, and the cat sleeps"])
        assert "English" not in caplog.text
        for use in project.predict, project.add:
            caplog.clear()
            use(GERMAN)
            assert ("not in English" in caplog.text) == is_english
    pd.DataFrame({"text": [f"{text}!" for text in GERMAN]}).to_csv(batch, index=False)
    for command in ["predict", work, batch, "-o", work.with_suffix(".tsv")], ["add", work, batch]:
        caplog.clear()
        result = CliRunner().invoke(main, list(map(str, command)))
        assert result.exit_code == 0
        assert (result.output + caplog.text).count("multilingual-MiniLM") == is_english
