import pytest


@pytest.fixture(autouse=True)
def usual_encoders(monkeypatch, tmp_path):
    monkeypatch.delenv("JGCVIZ_ENCODER")
    monkeypatch.setenv("JGCVIZ_CACHE", str(tmp_path / "cache"))
