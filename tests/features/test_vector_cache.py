import os

import numpy as np

from jgcviz.features.encoders import vector_cache
from jgcviz.features.encoders.vector_cache import VectorCache


def keys(start, stop):
    return [number.to_bytes(16) for number in range(start, stop)]


def test_a_full_cache_drops_its_oldest_vectors_and_stops_growing(tmp_path, monkeypatch):
    monkeypatch.setenv("JGCVIZ_CACHE", str(tmp_path))
    monkeypatch.setattr(vector_cache, "_MOST_BYTES_A_MODEL", 200_000)
    cache = VectorCache("model")
    for start in range(0, 1000, 20):
        cache.put(dict.fromkeys(keys(start, start + 20), np.ones(384)))
    assert (tmp_path / "vectors/model.sqlite").stat().st_size < 270_000
    assert len(cache.get(keys(950, 1000))) == 50
    assert not cache.get(keys(0, 800))


def test_the_model_that_was_used_longest_ago_makes_room(tmp_path, monkeypatch):
    monkeypatch.setenv("JGCVIZ_CACHE", str(tmp_path))
    monkeypatch.setattr(vector_cache, "_MOST_BYTES", 500_000)
    for turn, name in enumerate(["old", "newer", "newest"]):
        VectorCache(name).put(dict.fromkeys(keys(0, 100), np.ones(384)))
        os.utime(tmp_path / f"vectors/{name}.sqlite", (turn, turn))
    assert {file.stem for file in (tmp_path / "vectors").iterdir()} == {"newer", "newest"}
