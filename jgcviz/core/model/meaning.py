"""How well a few words fit each sample, by the encoders of the project's views."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from jgcviz.arrays import Array
from jgcviz.errors import InputError
from jgcviz.features.encoders import defaults
from jgcviz.features.encoders.encoder import Encoder
from jgcviz.features.encoders.finding import Made, same_encoder
from jgcviz.schema import Dataset, View, ViewKind

_log = logging.getLogger(__name__)


class Meaning:
    """It keeps the encoders loaded for as long as the project has their views."""

    def __init__(self) -> None:
        self._lock = threading.Lock()  # an encoder serves one thread at a time
        self._encoders: dict[Made, Encoder | None] = {}  # None for one that cannot read texts here
        self._loaded: set[Made] = set()

    def is_possible(self, dataset: Dataset) -> bool:
        return bool(self._candidates(dataset))

    def is_loaded(self, dataset: Dataset) -> bool:
        return all(_made(view) in self._loaded for view in self._candidates(dataset))

    def vectors(self, dataset: Dataset, texts: Sequence[str]) -> list[tuple[View, Array]]:
        """Each view whose encoder reads texts, with its vectors of these."""
        has_texts = dataset.texts or any(view.kind is ViewKind.WORDS for view in dataset.views)
        phrase = "{}" if has_texts else "a photo of {}."
        phrases = [phrase.format(text.replace("_", " ")) for text in texts]
        vectors = []
        with self._lock:
            for view, encoder in self._readers(dataset):
                with self._unless_unusable(view):
                    vectors.append((view, encoder.texts(phrases)))
        return vectors

    def fits(self, dataset: Dataset, texts: Sequence[str]) -> list[Array]:
        """Each text encoder's cosines, shape (rows, texts). Empty rows have NaN."""
        found = []
        for view, asked in self.vectors(dataset, texts):
            cosines = np.asarray(view.values @ asked.T.astype(view.values.dtype), np.float32)
            if view.present is not None:
                cosines[~view.present] = np.nan
            found.append(cosines)
        return found

    def load(self, dataset: Dataset) -> None:
        """The first text takes seconds, which are better spent before somebody waits for it."""
        with self._lock:
            try:
                for view, encoder in self._readers(dataset):
                    with self._unless_unusable(view):
                        encoder.load()
            finally:  # after a failure, the next search says why
                self._loaded = {_made(view) for view in dataset.views if view.encoder}

    def _candidates(self, dataset: Dataset) -> list[View]:
        return [
            view
            for view in dataset.views
            if view.encoder
            and defaults.READS.get(view.encoder) != "images"
            and self._encoders.get(_made(view), True)
        ]

    def _readers(self, dataset: Dataset) -> list[tuple[View, Encoder]]:
        makers = {_made(view) for view in dataset.views if view.encoder}
        self._encoders = {made: one for made, one in self._encoders.items() if made in makers}
        self._loaded &= self._encoders.keys()
        readers = []
        for view in self._candidates(dataset):
            if (made := _made(view)) not in self._encoders:
                with self._unless_unusable(view):
                    self._encoders[made] = same_encoder(made, "texts", use="searches")
            if encoder := self._encoders[made]:
                readers.append((view, encoder))
        return readers

    @contextmanager
    def _unless_unusable(self, view: View) -> Iterator[None]:
        """A project also opens where its encoders are not to be had. Then only words match."""
        try:
            yield
        except InputError as error:
            if (encoder := self._encoders.get(_made(view))) and encoder.is_loaded:
                raise  # the fault of these words, and not of the model
            self._encoders[_made(view)] = None
            _log.warning("Warning: searches and class names do without %s. %s", view.name, error)


def _made(view: View) -> Made:
    return Made(str(view.encoder), view.revision)
