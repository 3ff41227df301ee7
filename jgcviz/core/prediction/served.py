"""The model behind a prediction service: a classifier's, or that of a project as it goes on."""

import threading
import time
from contextlib import closing
from pathlib import Path

from jgcviz.core.prediction.classifier_file import Saved
from jgcviz.core.prediction.predictor import Predictor
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError, JgcvizError
from jgcviz.features.encoders.finding import Made, keeping_encoders, same_encoder
from jgcviz.store.backups import Backups

_PAUSE = 1.0  # seconds between looks at the project


class Served:
    """A project is only read, so people label it meanwhile. A request never waits for learning."""

    now: tuple[Predictor, int | None]  # with the project's revision

    def __init__(self, source: Path) -> None:
        if not source.exists():
            raise InputError(f"There is no classifier or project at {source}.")
        self.warning: str | None = None
        self._source, self._closing = source, threading.Event()
        self._follower = threading.Thread(target=self._follow, name="Following", daemon=True)
        if source.is_file():
            self.now = Saved.read(source).predictor, None
        else:
            self._learn()
            self._follower.start()
        _load_encoders(self.now[0])

    def close(self) -> None:
        self._closing.set()
        if self._follower.is_alive():
            self._follower.join()

    def _learn(self) -> None:
        self._seen = Backups(self._source).end()  # first, so that no action is missed
        with closing(Workspace(self._source, writable=False)) as workspace:
            snapshot = workspace.model.settled()
        self.now = Predictor.of(snapshot, "neighbours", True, flags=True), snapshot.labels.revision

    def _follow(self) -> None:
        pause = _PAUSE
        while not self._closing.wait(pause):
            began = time.monotonic()
            try:
                if Backups(self._source).end() != self._seen:
                    self._learn()
                    self.warning = None
            except (JgcvizError, OSError) as error:  # the last model goes on
                self.warning = str(error)
            pause = max(_PAUSE, time.monotonic() - began)  # so half the time is left to requests


@keeping_encoders()
def _load_encoders(predictor: Predictor) -> None:
    """Now, so that a missing one stops the start, and the first request is quick."""
    for view in (one for one in predictor.like.views if one.encoder):
        made = Made.of(view)
        if encoder := same_encoder(made, "texts") or same_encoder(made, "images"):
            encoder.load()
