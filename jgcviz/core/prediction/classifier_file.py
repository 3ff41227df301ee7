"""A classifier's file: a zip of its training data as a project, and of the learned model.

The release that wrote it loads the model as it is. Any other learns again from the training data.
"""

import logging
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import IO, Any, Final

from jgcviz import limits
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.prediction.learned_file import OutdatedError, read_learned, write_learned
from jgcviz.core.prediction.predictor import Predictor
from jgcviz.core.prediction.training_data import TrainingData
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError, cause_of
from jgcviz.progress import Progress, silent

ENDING: Final = "jgcviz"
_LEARNED: Final = "learned.npz"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Saved:
    """All that a classifier's file holds."""

    predictor: Predictor
    model: dict[str, Any]
    classes: dict[str, Any]  # in order, each name with what to answer for it
    source: TrainingData | bytes  # or else the file that it was read from
    has_values: bool = False  # whether the answers are those of a `y`, and not just the names

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Saved":
        data = TrainingData.of(snapshot)
        predictor = Predictor.of(snapshot, "neighbours", False, flags=True)
        # The project's own account of its reading has the paths of the user's files.
        predictor = replace(predictor, like=replace(predictor.like, reading=data.dataset.reading))
        names = sorted(snapshot.labels.classes.names[one] for one in snapshot.scores.classes)
        saved = cls(
            predictor, snapshot.fit.choice.spec(), dict(zip(names, names, strict=True)), data
        )
        stored = snapshot.dataset.reading.get("class_values")
        return saved.answering(dict(stored)) if stored else saved

    @classmethod
    def read(cls, path: Path, progress: Progress = silent) -> "Saved":
        with _archive(path) as archive:
            if _LEARNED in archive.namelist():
                try:
                    predictor, model, classes, has_values = read_learned(
                        BytesIO(archive.read(_LEARNED))
                    )
                    return cls(predictor, model, classes, path.read_bytes(), has_values)
                except OutdatedError:
                    pass
        _log.info("%s is of another release, so it is learned again.", path.name)
        with opened(path) as workspace:
            workspace.model.learned_so_far(progress)
            return cls.of(workspace.model.settled())

    def answering(self, classes: dict[str, Any]) -> "Saved":
        assert isinstance(self.source, TrainingData)
        return replace(
            self, classes=classes, source=self.source.answering(classes), has_values=True
        )

    def write(self, stream: IO[bytes]) -> None:
        if isinstance(self.source, bytes):
            stream.write(self.source)
            return
        classes = dict(self.source.dataset.reading.get("class_values", self.classes))
        with tempfile.TemporaryDirectory() as scratch:
            self.source.write(folder := Path(scratch) / "work")
            with (folder / _LEARNED).open("wb") as file:
                write_learned((self.predictor, self.model, classes, self.has_values), file)
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for one in sorted(filter(Path.is_file, folder.rglob("*"))):
                    archive.write(one, one.relative_to(folder))


@contextmanager
def opened(path: Path) -> Iterator[Workspace]:
    """The training data."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        with _archive(path) as archive:
            archive.extractall(scratch, [one for one in archive.namelist() if one != _LEARNED])
        with closing(Workspace(Path(scratch), writable=False)) as workspace:
            yield workspace


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    damage = zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError
    try:
        with zipfile.ZipFile(path) as archive:
            archive.getinfo("project.json")
            limits.UNPACKED.check(sum(one.file_size for one in archive.infolist()), path.name)
            yield archive
    except InputError:
        raise
    except (*damage, AttributeError, ImportError) as error:
        raise InputError(f"{path} is no jgcviz classifier, or it is damaged.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {cause_of(error)}.") from error
