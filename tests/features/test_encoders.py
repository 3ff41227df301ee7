import json
import sys

import numpy as np
import pytest

from jgcviz.datasets.images.stacks import describe_stack
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import InputError
from jgcviz.features.encoders import encode_texts

TINY = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}


@pytest.fixture
def transformers():
    pytest.importorskip("torch").manual_seed(0)
    return pytest.importorskip("transformers")


@pytest.fixture
def text_model(transformers, tmp_path):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "cat", "dog"]
    config = transformers.BertConfig(vocab_size=len(words), max_position_embeddings=16, **TINY)
    transformers.BertModel(config).save_pretrained(tmp_path)
    (tmp_path / "vocab.txt").write_text("\n".join(words))
    return tmp_path


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r'pip install "\.\[encoders\]"'):
        encode_texts("any", ["cat"])


def test_texts_keep_their_order_whatever_the_padding(text_model):
    vectors = encode_texts(str(text_model), ["dog " * 99, "cat", "", "dog"])
    assert np.allclose(vectors[1], encode_texts(str(text_model), ["cat"])[0], atol=1e-5)
    assert not np.allclose(vectors[1], vectors[3], atol=1e-3)
    assert list(np.isnan(vectors).all(axis=1)) == [False, False, True, False]


def test_pickled_weights_are_refused(text_model, transformers):
    weights = transformers.BertModel.from_pretrained(text_model).state_dict()
    sys.modules["torch"].save(weights, text_model / "pytorch_model.bin")
    (text_model / "model.safetensors").unlink()
    with pytest.raises(InputError, match="cannot be loaded"):
        encode_texts(str(text_model), ["cat"])


def test_a_models_own_code_is_never_run(transformers, tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="cannot be loaded"):
        encode_texts(str(tmp_path), ["cat"])
    assert not (tmp_path / "ran").exists()


def test_an_image_model_adds_one_view_that_no_untrained_layer_touches(transformers, tmp_path):
    config = transformers.ViTConfig(image_size=16, patch_size=8, **TINY)
    transformers.ViTModel(config, add_pooling_layer=False).save_pretrained(tmp_path / "tiny")
    (tmp_path / "tiny/preprocessor_config.json").write_text('{"size": 16}')
    stack = np.random.default_rng(0).random((20, 9, 12))
    options = ReadOptions.of(encoders=tmp_path / "tiny", descriptors="none")
    (first,), (second,) = (describe_stack(stack, "x", options)[0] for _ in range(2))
    assert (first.name, first.values.shape) == ("tiny", (20, 8))
    assert np.allclose(first.values, second.values)
    assert not np.allclose(first.values[0], first.values[1])
    with pytest.raises(InputError, match="tiny does not read text"):
        encode_texts(str(tmp_path / "tiny"), ["cat"])
