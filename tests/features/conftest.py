import pytest


@pytest.fixture(autouse=True)
def usual_encoders(monkeypatch, tmp_path):
    monkeypatch.delenv("JGCVIZ_ENCODER")
    monkeypatch.setenv("JGCVIZ_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def retrain(transformers, text_model):
    """Put other weights into the text model's folder."""

    def retrain():
        config = transformers.BertConfig.from_pretrained(text_model)
        transformers.BertModel(config).save_pretrained(text_model)
        return text_model

    return retrain
