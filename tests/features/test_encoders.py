"""The default encoders run for real. Odd models are tiny ones that are made here."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from internals import rewrite_description
from PIL import Image
from samples import TINY
from skimage import data as photographs

from jgcviz import Project
from jgcviz.cli import main
from jgcviz.core.intake.summary import summarise
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import InputError
from jgcviz.features.encoders import defaults, hub, networks
from jgcviz.features.encoders.encoder import Encoder
from jgcviz.progress import silent, with_time_left

ENGLISH = [
    "My dog barks all night",
    "The puppy chewed a bone",
    "Shares fell on Monday",
    "Banks cut rates",
]
GERMAN = ["Mein Hund bellt die ganze Nacht", "Der Welpe kaut an einem Knochen"]
GERMAN += ["Die Aktien fielen am Montag", "Banken senken ihre Zinsen"]


def read(source, progress=silent, **options):
    source = pd.DataFrame({"text": source}) if isinstance(source, list) else source
    return read_dataset(source, ReadOptions.of(**options), progress)


def encoded(data):
    return {view.name: view.values for view in data.views if view.kind == "encoded"}


def as_first_release(folder):
    """Take from a project's description what the first release did not write."""
    description = json.loads((folder / "project.json").read_text())
    for view in description["views"]:
        del view["kind"], view["encoder"], view["revision"]
    rewrite_description(folder, description)


@pytest.mark.parametrize(
    ("texts", "models"), [(ENGLISH, defaults.ENGLISH), (GERMAN, defaults.MULTILINGUAL)]
)
def test_texts_that_share_no_word_meet_by_meaning(transformers, texts, models):
    data = read(texts)
    assert [view.encoder for view in data.views] == [None, None, *models]
    for vectors in encoded(data).values():
        assert (vectors @ vectors.T - 2 * np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize(
    ("texts", "is_foreign"),
    [
        (["cat", "usb cable", "lol u r gr8 #blessed", "GET /api/v1/users 500", ""], False),
        (ENGLISH * 10 + GERMAN[:1], False),
        (ENGLISH * 2 + GERMAN, True),
        (["Karte kaputt", "Rechnung falsch", "Wo ist mein Paket?"], True),
        (["我的卡在哪里", "退款"], True),
    ],
)
def test_the_language_picks_the_model(transformers, texts, is_foreign):
    assert (defaults.for_texts(texts) == defaults.MULTILINGUAL) == is_foreign


def test_e5_gets_its_prefix_unless_the_project_was_made_without(transformers, tmp_path):
    from sentence_transformers import SentenceTransformer

    model = "intfloat/e5-small-v2"
    library = SentenceTransformer(str(hub.folder_of(model)))
    with Project.create(tmp_path / "work", pd.DataFrame({"text": ENGLISH}), encoders=model) as made:
        [vectors] = encoded(made._workspace.dataset).values()
    np.testing.assert_allclose(vectors, library.encode(ENGLISH, prompt="query: "), atol=1e-5)
    as_first_release(tmp_path / "work")
    with Project.open(tmp_path / "work") as project:
        options = ReadOptions(like=project._workspace.dataset, encoders=(model,))
        [vectors] = encoded(read_dataset(pd.DataFrame({"text": ENGLISH}), options)).values()
    np.testing.assert_allclose(vectors, library.encode(ENGLISH), atol=1e-5)


@pytest.mark.parametrize("encoder", [[], ["--encoder", "none"]])
def test_new_texts_are_described_as_the_projects_were(transformers, tmp_path, encoder):
    frame = pd.DataFrame({"text": ENGLISH, "label": ["pets", None, "money", None]})
    Project.create(tmp_path / "work", frame, encoders=encoder[1:]).close()
    texts = ["Stocks rose" if not encoder else "Shares fell", "Our dog barks", " "]
    pd.DataFrame({"id": list("abc"), "text": texts}).to_csv(tmp_path / "new.csv", index=False)
    paths = [str(tmp_path / name) for name in ("work", "new.csv", "out.csv")]
    assert CliRunner().invoke(main, ["predict", *paths[:2], "-o", paths[2]]).exit_code == 0
    assert pd.read_csv(paths[2]).label.fillna("").tolist() == ["money", "pets", ""]


def test_a_named_model_does_not_hide_a_default_one_from_new_samples(text_model):
    def sources():
        return [pd.DataFrame({"text": ["cat", "dog"]}), np.full((2, 70, 70), 9, np.uint8)]

    data = read_dataset(sources(), ReadOptions.of(encoders=text_model))
    new = read_dataset(sources(), ReadOptions(like=data, encoders=(str(text_model),)))
    assert list(encoded(new)) == list(encoded(data)) == ["tiny", "dinov2-small"]


def test_photographs_are_encoded_and_small_grey_pictures_are_not(transformers, tmp_path):
    for name in "chelsea", "coffee":
        photo = Image.fromarray(getattr(photographs, name)())
        photo.save(tmp_path / f"{name}-1.jpg")
        photo.convert("L").transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(
            tmp_path / f"{name}-2.png"
        )
    data = read(tmp_path)
    assert [view.name for view in data.views] == [
        "pixels",
        "hog",
        "gabor",
        "colour",
        "dinov2-small",
    ]
    [vectors] = encoded(data).values()
    assert (vectors @ vectors.T - 2 * np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]
    assert not encoded(read(np.random.default_rng(0).random((5, 28, 28))))
    assert not encoded(read(tmp_path, encoders="none"))


def test_without_the_extra_work_goes_on_with_a_warning(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    summary = summarise(read(ENGLISH))
    assert [view["name"] for view in summary["views"]] == ["words", "characters"]
    [warning] = summary["warnings"]
    assert hub.INSTALL in warning
    assert warning in caplog.text
    assert not summarise(read(ENGLISH, encoders="none"))["warnings"]
    with pytest.raises(InputError, match=r'pip install "\.\[encoders\]"'):
        read(ENGLISH, encoders="any/model")


def test_offline_work_goes_on_with_a_warning(transformers, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    [warning] = summarise(read(ENGLISH))["warnings"]
    assert "could not be fetched" in warning
    assert "Go online once" in warning


def test_only_the_first_download_is_announced_with_its_size(transformers, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    steps, model = [], defaults.ENGLISH[0]
    folder = hub.folder_of(model, lambda step, _: steps.append(step))
    hub.folder_of(model, lambda step, _: pytest.fail(step))
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    assert len(set(steps)) == 1
    assert steps[0].startswith(f"Downloading {model} ({size / 1e6:.0f} MB)")


def test_a_part_that_another_program_fetched_is_completed(transformers, monkeypatch, tmp_path):
    from huggingface_hub import hf_hub_download

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    hf_hub_download(model := defaults.ENGLISH[0], "config.json")
    with monkeypatch.context() as offline:
        offline.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        with pytest.raises(hub.UnavailableError, match="Go online once"):
            hub.folder_of(model)
    assert (hub.folder_of(model) / "model.safetensors").is_file()


def test_stopped_encoding_resumes_and_nothing_is_encoded_twice(text_model, monkeypatch):
    texts, seen, load = (
        [f"cat {'dog ' * (at % 9)}{at}" for at in range(3000)],
        [],
        networks.text_network,
    )

    def counting(*arguments, **options):
        network = load(*arguments, **options)
        return networks.TextNetwork(
            lambda batch: seen.extend(batch) or network(batch), lambda _: True
        )

    def impatient(step, share):
        if step.startswith("Encoding") and share > 0.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(networks, "text_network", counting)
    with pytest.raises(KeyboardInterrupt):
        read(texts, impatient, encoders=text_model)
    assert 0 < len(seen) < 3000
    first = encoded(read(texts + texts[:5], encoders=text_model))["tiny"]
    again = encoded(read(texts[::-1], encoders=text_model))["tiny"]
    assert sorted(seen) == sorted(texts)
    np.testing.assert_array_equal(first[:3000], again[::-1])


def test_a_damaged_cache_costs_only_time(text_model, tmp_path):
    before = encoded(read(["cat", "dog"], encoders=text_model))["tiny"]
    for file in (tmp_path / "cache/vectors").iterdir():
        file.write_bytes(b"damaged" * 500)
    np.testing.assert_array_equal(
        encoded(read(["cat", "dog"], encoders=text_model))["tiny"], before
    )


def test_the_time_left_follows_the_pace(monkeypatch):
    steps, clock = [], iter([0, 50, 60])
    report = with_time_left(lambda step, _: steps.append(step))
    with monkeypatch.context() as patch:
        patch.setattr("jgcviz.progress.time", type("Clock", (), {"monotonic": clock.__next__}))
        for share in 0, 0.05, 0.1:
            report("Encoding", share)
    assert steps == ["Encoding", "Encoding", "Encoding, about 3 min left"]


def test_texts_keep_their_order_whatever_the_padding(text_model):
    vectors = Encoder("tiny", text_model, "texts").texts(["dog " * 99, "cat", "", "dog"])
    alone = networks.text_network("tiny", text_model, by_card=True)(["cat"])
    assert np.allclose(vectors[1], alone[0], atol=1e-5)
    assert not np.allclose(vectors[1], vectors[3], atol=1e-3)
    assert list(np.isnan(vectors).all(axis=1)) == [False, False, True, False]


def test_siglips_text_vectors_do_not_depend_on_their_batch(transformers, text_model, tmp_path):
    ends = {"vocab_size": 7, "pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
    config = transformers.SiglipConfig(
        text_config={"max_position_embeddings": 16, **ends, **TINY},
        vision_config={"image_size": 16, "patch_size": 8, **TINY},
    )
    folder = tmp_path / "siglip"
    transformers.SiglipModel(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(text_model).save_pretrained(folder)
    (folder / "preprocessor_config.json").write_text('{"size": {"height": 16, "width": 16}}')
    network = networks.text_network("siglip", folder, by_card=True)
    np.testing.assert_allclose(network(["cat"])[0], network(["cat", "dog " * 30])[0], atol=1e-5)


def test_pickled_weights_are_refused(text_model, transformers):
    weights = transformers.BertModel.from_pretrained(text_model).state_dict()
    sys.modules["torch"].save(weights, text_model / "pytorch_model.bin")
    (text_model / "model.safetensors").unlink()
    with pytest.raises(InputError, match="cannot be loaded"):
        read(["cat"], encoders=text_model)


def test_a_models_own_code_is_never_run(transformers, tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="cannot be loaded"):
        read(["cat"], encoders=tmp_path)
    assert not Path(tmp_path / "ran").exists()


def test_an_image_model_adds_one_view_that_no_untrained_layer_touches(transformers, tmp_path):
    config, folder = transformers.ViTConfig(image_size=16, patch_size=8, **TINY), tmp_path / "tiny"
    transformers.ViTModel(config, add_pooling_layer=False).save_pretrained(folder)
    (folder / "preprocessor_config.json").write_text('{"size": 16}')
    stack = np.random.default_rng(0).random((20, 9, 12))
    [view] = read(stack, encoders=folder, descriptors="none").views
    assert (view.name, view.values.shape) == ("tiny", (20, 8))
    assert not np.allclose(view.values[0], view.values[1])
    image = [Image.effect_noise((9, 12), 50)]
    runs = [
        networks.image_network("tiny", folder, by_card=one)(image) for one in (True, True, False)
    ]
    np.testing.assert_array_equal(*runs[:2])
    assert (runs[0] @ runs[2].T).item() > 0.99
    with pytest.raises(InputError, match="no images or text that tiny can read"):
        read(["cat"], encoders=[folder, "none"])


def test_names_and_searches_work_by_meaning(transformers, tmp_path):
    with Project.create(tmp_path / "work", pd.DataFrame({"text": ENGLISH})) as project:
        assert set(project.find("pets", limit=2)) == {"0", "1"}
        project.add_class("pets")
        project.add_class("7", "finance and the stock market")
        project.wait()
        assert project.predictions().label.tolist() == ["pets", "pets", "7", "7"]
