"""How well a few words fit each sample, by the encoders of the project's views."""

import threading
from collections.abc import Sequence

import numpy as np

from jgcviz.arrays import Array
from jgcviz.errors import InputError
from jgcviz.features.encoders import defaults, hub, networks
from jgcviz.features.encoders.encoder import Encoder
from jgcviz.schema import Dataset, View, ViewKind


class Meaning:
    """It keeps the encoders loaded for as long as the project has their views."""

    def __init__(self) -> None:
        self._lock = threading.Lock()  # an encoder serves one thread at a time
        self._encoders: dict[str, Encoder | None] = {}  # None for one that cannot read texts here
        self._loaded: set[str] = set()

    def is_possible(self, dataset: Dataset) -> bool:
        return bool(self._candidates(dataset))

    def is_loaded(self, dataset: Dataset) -> bool:
        return all(view.encoder in self._loaded for view in self._candidates(dataset))

    def fits(self, dataset: Dataset, texts: Sequence[str]) -> list[Array]:
        """Each text encoder's cosines, shape (rows, texts). Empty rows have NaN."""
        has_texts = dataset.texts or any(view.kind is ViewKind.WORDS for view in dataset.views)
        phrase = "{}" if has_texts else "a photo of {}."
        phrases = [phrase.format(text.replace("_", " ")) for text in texts]
        with self._lock:
            vectors = [(view, encoder.texts(phrases)) for view, encoder in self._readers(dataset)]
        found = []
        for view, asked in vectors:
            cosines = np.asarray(view.values @ asked.T.astype(view.values.dtype), np.float32)
            if view.present is not None:
                cosines[~view.present] = np.nan
            found.append(cosines)
        return found

    def load(self, dataset: Dataset) -> None:
        """The first text takes seconds, which are better spent before somebody waits for it."""
        with self._lock:
            try:
                for _, encoder in self._readers(dataset):
                    encoder.load()
            finally:  # after a failure, the next search says why
                self._loaded = {view.encoder for view in dataset.views if view.encoder}

    def _candidates(self, dataset: Dataset) -> list[View]:
        return [
            view
            for view in dataset.views
            if view.encoder
            and defaults.READS.get(view.encoder) != "images"
            and self._encoders.get(view.encoder, True)
        ]

    def _readers(self, dataset: Dataset) -> list[tuple[View, Encoder]]:
        models = {view.encoder for view in dataset.views}
        encoders = {model: one for model, one in self._encoders.items() if model in models}
        readers = []
        for view in self._candidates(dataset):
            if (model := str(view.encoder)) not in encoders:
                encoders[model] = _text_encoder(model, view.name)
            if encoder := encoders[model]:
                readers.append((view, encoder))
        self._encoders = encoders
        self._loaded &= encoders.keys()
        return readers


def _text_encoder(model: str, name: str) -> Encoder | None:
    """A project also opens where its encoders are not to be had. Then only words match."""
    try:
        folder = hub.folder_of(model)
        reads_texts = model in defaults.READS or "texts" in networks.modalities(name, folder)
    except InputError:
        return None
    return Encoder(model, folder, "texts") if reads_texts else None
