import os

import pytest
from hypothesis import settings
from samples import TINY
from threadpoolctl import threadpool_limits

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Keep tests out of the user's cache, and spinning BLAS threads away from the browser."""
    with pytest.MonkeyPatch.context() as patch, threadpool_limits(1):
        patch.setenv("JGCVIZ_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("JGCVIZ_ENCODER", "none")  # the tests of encoders take this away
        yield


@pytest.fixture
def transformers():
    if not os.environ.get("JGCVIZ_REQUIRE_ENCODERS"):
        pytest.importorskip("sentence_transformers")
    import torch
    import transformers

    torch.manual_seed(0)
    return transformers


@pytest.fixture
def text_model(transformers, tmp_path):
    words, folder = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "cat", "dog"], tmp_path / "tiny"
    config = transformers.BertConfig(vocab_size=len(words), max_position_embeddings=16, **TINY)
    transformers.BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words))
    return folder


@pytest.fixture
def image_model(transformers, tmp_path):
    config = transformers.ViTConfig(image_size=16, patch_size=8, **TINY)
    transformers.ViTModel(config).save_pretrained(folder := tmp_path / "eye")
    (folder / "preprocessor_config.json").write_text(
        '{"image_processor_type": "ViTImageProcessor", "size": 16}'
    )
    return folder
