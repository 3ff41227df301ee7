"""One model for texts or for images, which is loaded only if a vector is not in the cache."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias, cast

import numpy as np
from PIL import Image

from jgcviz.arrays import Array, fingerprint
from jgcviz.features import passages
from jgcviz.features.encoders import hub, model_files, networks
from jgcviz.features.encoders.prompts import Use
from jgcviz.features.encoders.vector_cache import VectorCache
from jgcviz.features.passages import Span
from jgcviz.progress import Progress, silent, with_time_left
from jgcviz.schema import View, ViewKind

Modality: TypeAlias = Literal["texts", "images"]

_MOST_TEXTS, _STEP_CHARACTERS = 1000, 50_000  # between two reports, and two commits to the cache
_LONGEST_READ = passages.MOST_PASSAGES * passages.PASSAGE_CHARACTERS


class Encoder:
    def __init__(
        self,
        model: str,
        folder: Path,
        modality: Modality,
        *,
        by_card: bool = True,
        revision: str | None = None,
        use: Use = "samples",
        pools: bool = False,
    ) -> None:
        """Without a ``revision`` it runs as the releases that stored none, which had no prompts.

        Unless it ``pools`` passages, a text is cut where the model stops reading.
        """
        self.name = hub.view_name(model)
        self._model, self._folder, self._modality, self._by_card = model, folder, modality, by_card
        self._revision, self._use = revision, use if revision else None
        self.pools = pools and modality == "texts"
        stamp = model_files.stamp_of(folder)
        cache = fingerprint(self.name, stamp, revision, modality, by_card, self._use)
        self._lock = threading.RLock()  # a server's requests share it, and a tokenizer is not safe
        self._cache, self._span_cache = VectorCache(cache), VectorCache(f"{cache}-spans", np.int64)

    def view(self, values: Array, present: Array | None) -> View:
        made_by = self._model if self._by_card else None
        return View(
            self.name, values, present, None, ViewKind.ENCODED, made_by, self._revision, self.pools
        )

    def images(self, images: Sequence[Image.Image]) -> Array:
        keys = [_hash(f"{one.mode}{one.size}".encode() + one.tobytes()) for one in images]
        found = self._cache.get(keys)
        missing = {key: one for key, one in zip(keys, images, strict=True) if key not in found}
        found |= self._encoded(missing)
        return np.array([found[key] for key in keys])

    def texts(self, texts: Sequence[str], progress: Progress = silent) -> Array:
        """An empty text gives NaN."""
        stripped = [text.strip() for text in texts]
        distinct = [*dict.fromkeys(filter(None, stripped))] or ["."]  # its vector gives the width
        spans = self._spans(distinct, progress)
        read = [text[start:end] for text in distinct for start, end in spans[text]]
        found, vectors = self._vectors(read, progress), {}
        for text in distinct:
            own = np.array([found[text[start:end]] for start, end in spans[text]])
            vectors[text] = passages.pooled(text, own, passages.lengths_of(spans[text]))
        nothing = np.full_like(vectors[distinct[0]], np.nan)
        return np.array([vectors.get(text, nothing) for text in stripped])

    def cached_passages(self, text: str) -> dict[Span, Array]:
        """The vectors that a stripped text's was pooled from, if the cache still has them all."""
        stored = self._span_cache.get([_key(text)])
        keys = {(a, b): _key(text[a:b]) for one in stored.values() for a, b in _pairs(one)}
        found = self._cache.get(list(keys.values()))
        is_whole = all(key in found for key in keys.values())
        return {span: found[key] for span, key in keys.items()} if is_whole else {}

    def _spans(self, texts: Sequence[str], progress: Progress) -> dict[str, list[Span]]:
        """They are cached too, as finding them needs the model loaded."""
        if not self.pools:
            return {text: [(0, len(text))] for text in texts}
        keys = {text: _key(text) for text in texts}
        found = self._span_cache.get(list(keys.values()))
        missing = [text for text in texts if keys[text] not in found]
        for start in range(0, len(missing), _MOST_TEXTS):
            progress(f"Preparing texts for {self.name}", 0)
            with self._lock:
                fits = cast(networks.TextNetwork, self._network).fits
                new = {
                    keys[text]: np.ravel(passages.encoded_spans(text, fits))
                    for text in missing[start : start + _MOST_TEXTS]
                }
            self._span_cache.put(new)
            found |= new
        return {text: _pairs(found[key]) for text, key in keys.items()}

    def _vectors(self, texts: Sequence[str], progress: Progress) -> dict[str, Array]:
        key_of = {text: _key(text) for text in texts}
        found = self._cache.get(list(key_of.values()))
        missing = sorted((text for text, key in key_of.items() if key not in found), key=len)
        report, total = with_time_left(progress), sum(map(cost_of, missing))
        left = total
        while missing:  # the longest first
            report(f"Encoding texts with {self.name}", 1 - left / total)
            size = int(np.clip(_STEP_CHARACTERS // cost_of(missing[-1]), 1, _MOST_TEXTS))
            batch, missing[-size:] = missing[-size:], []
            found |= self._encoded({key_of[text]: text for text in batch})
            left -= sum(map(cost_of, batch))
        return {text: found[key] for text, key in key_of.items()}

    @property
    def is_loaded(self) -> bool:
        return "_network" in vars(self)

    def load(self) -> None:
        _ = self._network

    def _encoded(self, items: dict[bytes, Any]) -> dict[bytes, Array]:
        if not items:
            return {}
        with self._lock:
            vectors = dict(zip(items, self._network(list(items.values())), strict=True))
        self._cache.put(vectors)
        return vectors

    @cached_property
    def _network(self) -> Callable[[Sequence[Any]], Array]:
        hub.require_unchanged(self._model, self._folder, self._revision)  # days may have passed
        if self._modality == "images":
            return networks.image_network(self.name, self._folder, by_card=self._by_card)
        return networks.text_network(self.name, self._folder, by_card=self._by_card, use=self._use)


def cost_of(text: str) -> int:
    return min(len(text), _LONGEST_READ) + 10


def _pairs(bounds: Array) -> list[Span]:
    return [(start, end) for start, end in bounds.reshape(-1, 2).tolist()]


def _key(text: str) -> bytes:
    return _hash(text.encode(errors="replace"))


def _hash(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]
