"""How well a few words fit each sample, by the encoders that the project was made with."""

import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from jgcviz.arrays import Array
from jgcviz.errors import InputError
from jgcviz.features.encoders import defaults, hub, networks
from jgcviz.features.encoders.encoder import Encoder
from jgcviz.schema import Dataset, View


class Meaning:
    def __init__(self, dataset: Dataset) -> None:
        self._views = [
            view
            for view in dataset.views
            if view.encoder and defaults.READS.get(view.encoder) != "images"
        ]
        self._phrase = "{}" if dataset.texts else "a photo of {}."
        self._lock = threading.Lock()
        self.is_loaded = not self._views

    @property
    def is_possible(self) -> bool:
        return bool(self._views)

    def fits(self, texts: Sequence[str]) -> list[Array]:
        """Each text encoder's cosines, shape (rows, texts). Empty rows have NaN."""
        phrases = [self._phrase.format(text.replace("_", " ")) for text in texts]
        with self._lock:
            vectors = [(view, encoder.texts(phrases)) for view, encoder in self._encoders]
        found = [
            np.asarray(view.values @ asked.T.astype(view.values.dtype), np.float32)
            for view, asked in vectors
        ]
        for (view, _), cosines in zip(vectors, found, strict=True):
            cosines[slice(0) if view.present is None else ~view.present] = np.nan
        return found

    def share_encoders(self, other: "Meaning") -> None:
        if other.is_loaded and other.is_possible:
            by_name = {view.name: encoder for view, encoder in other._encoders}  # noqa: SLF001
            self._encoders = [(v, by_name[v.name]) for v in self._views if v.name in by_name]
            self.is_loaded = True

    def load(self) -> None:
        """The first text takes seconds, which are better spent before somebody waits for it."""
        try:
            with self._lock:
                for _, encoder in self._encoders:
                    encoder.load()
        finally:
            self.is_loaded = True  # after a failure the next search says why

    @cached_property
    def _encoders(self) -> list[tuple[View, Encoder]]:
        """A project also opens where its encoders are not to be had. Then only words match."""
        try:
            homes = [
                (view, str(view.encoder), hub.folder_of(str(view.encoder))) for view in self._views
            ]
            return [
                (view, Encoder(model, folder, "texts"))
                for view, model, folder in homes
                if model in defaults.READS or "texts" in networks.modalities(view.name, folder)
            ]
        except InputError:
            self._views = []
            return []
