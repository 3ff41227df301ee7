"""Choose the encoders of a source's texts or images, and say so if the usual ones are lacking."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.features.encoders import defaults, finding, hub
from jgcviz.features.encoders.encoder import Encoder, Modality
from jgcviz.progress import Progress

LACKING: Final = "No pretrained model describes"  # begins the notes that are shown as warnings
OF_BATCHES: Final = (defaults.FOREIGN, finding.STAND_IN)
_PLAIN: Final = {"texts": "their words", "images": "their pixels and edges"}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chosen:
    encoders: list[Encoder]
    notes: list[str]


def choose_encoders(
    modality: Modality,
    usual: Callable[[], Sequence[str]],
    options: ReadOptions,
    progress: Progress,
) -> Chosen:
    """A model that was named, or that a project was made with, must be had; a usual one may not."""
    if options.like is not None:
        makers, notes = finding.makers_of(options.like.views, options.encoder_models)
        encoders = [*filter(None, (finding.same_encoder(m, modality, progress) for m in makers))]
        notes += defaults.language_notes([encoder.name for encoder in encoders], usual)
        return Chosen(encoders, notes if encoders else [])
    if named := finding.new_encoders(options.encoder_models, modality, progress):
        return Chosen(named, [])
    try:
        return _usual(modality, usual, options, progress)
    except hub.UnavailableError as error:
        note = (
            f"{LACKING} the {modality}, as {error.cause}. They are compared by {_PLAIN[modality]} "
            f"alone, so expect far more mistakes. {error.remedy}, then choose "
            "“Use a pretrained model” under Model on the page. Your labels stay."
        )
        _log.warning("Warning: %s", note)
        return Chosen([], [note])


def required_encoders(
    modality: Modality,
    usual: Callable[[], Sequence[str]],
    options: ReadOptions,
    progress: Progress,
) -> Chosen:
    """Those that the options name, or else the usual ones. An error if one cannot be had."""
    if named := finding.new_encoders(options.encoder_models, modality, progress):
        return Chosen(named, [])
    return Chosen([], []) if options.encoders else _usual(modality, usual, options, progress)


def _usual(
    modality: Modality,
    usual: Callable[[], Sequence[str]],
    options: ReadOptions,
    progress: Progress,
) -> Chosen:
    standing = os.environ.get("JGCVIZ_ENCODER", "").replace(",", " ").split()
    if NONE in (*options.encoders, *standing):
        return Chosen([], [])
    encoders = finding.new_encoders(standing, modality, progress)
    encoders = encoders or finding.new_encoders(usual(), modality, progress)
    names = " and ".join(encoder.name for encoder in encoders)
    return Chosen(encoders, [f"The {modality} are encoded by {names} (--encoder)."] * bool(names))


def is_about_encoders(note: str) -> bool:
    return note.startswith((LACKING, *OF_BATCHES, *(f"The {m} are encoded by " for m in _PLAIN)))


def log_warnings(notes: Sequence[str]) -> None:
    """For the calls that return no notes."""
    for note in notes:
        if note.startswith(OF_BATCHES):
            _log.warning("Warning: %s", note)
