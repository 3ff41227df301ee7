"""One model for texts or for images, which is loaded only if a vector is not in the cache."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from PIL import Image

from jgcviz.arrays import Array, fingerprint
from jgcviz.features.encoders import hub, model_files, networks
from jgcviz.features.encoders.prompts import Use
from jgcviz.features.encoders.vector_cache import VectorCache
from jgcviz.progress import Progress, silent, with_time_left
from jgcviz.schema import View, ViewKind

Modality: TypeAlias = Literal["texts", "images"]

_MOST_TEXTS, _STEP_CHARACTERS = 1000, 50_000  # between two reports, and two commits to the cache
_LONGEST_READ = 2500  # characters; about what 512 tokens hold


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
    ) -> None:
        """Without a ``revision`` it runs as the releases that stored none, which had no prompts."""
        self.name = hub.view_name(model)
        self._model, self._folder, self._modality, self._by_card = model, folder, modality, by_card
        self._revision, self._use = revision, use if revision else None
        stamp = model_files.stamp_of(folder)
        self._cache = VectorCache(
            fingerprint(self.name, stamp, revision, modality, by_card, self._use)
        )

    def view(self, values: Array, present: Array | None) -> View:
        made_by = self._model if self._by_card else None
        return View(self.name, values, present, None, ViewKind.ENCODED, made_by, self._revision)

    def images(self, images: Sequence[Image.Image]) -> Array:
        keys = [_hash(f"{one.mode}{one.size}".encode() + one.tobytes()) for one in images]
        found = self._cache.get(keys)
        missing = {key: one for key, one in zip(keys, images, strict=True) if key not in found}
        found |= self._encoded(missing)
        return np.array([found[key] for key in keys])

    def texts(self, texts: Sequence[str], progress: Progress = silent) -> Array:
        """An empty text gives NaN."""
        stripped = [text.strip() for text in texts]
        key_of = {text: _hash(text.encode(errors="replace")) for text in stripped if text}
        key_of = key_of or {".": _hash(b".")}  # its vector gives the width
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
        nothing = np.full_like(next(iter(found.values())), np.nan)
        return np.array([found[key_of[text]] if text else nothing for text in stripped])

    @property
    def is_loaded(self) -> bool:
        return "_network" in vars(self)

    def load(self) -> None:
        _ = self._network

    def _encoded(self, items: dict[bytes, Any]) -> dict[bytes, Array]:
        if not items:
            return {}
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


def _hash(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]
