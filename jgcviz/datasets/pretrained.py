"""Choose the encoders of a source's texts or images, and say so if the usual ones are lacking."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

from jgcviz.datasets.documents import UNREAD
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.features import passages
from jgcviz.features.encoders import defaults, finding, hub
from jgcviz.features.encoders.encoder import Encoder, Modality
from jgcviz.progress import Progress
from jgcviz.words import counted

LACKING: Final = "No pretrained model describes"  # begins the notes that are shown as warnings
OF_BATCHES: Final = (defaults.FOREIGN, finding.STAND_IN)
WARNINGS: Final = (*OF_BATCHES, UNREAD)  # besides those that are logged as they arise
_COMING: Final = "A pretrained model will describe"  # begins a note
_LONG: Final = "Longer than the encoders' budget"  # begins a note
_PLAIN: Final = {"texts": "their words", "images": "their pixels and edges"}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chosen:
    encoders: list[Encoder]
    notes: list[str]
    is_postponed: bool = False  # they join later; see `Dataset.awaits_encoders`

    @property
    def are_wanted(self) -> bool:
        return bool(self.encoders) or self.is_postponed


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
    if options.is_dry and options.encoder_models:
        names = " and ".join(map(hub.view_name, options.encoder_models))
        return Chosen([], [f"{names} will describe the {modality} too, if it can read them."])
    if named := finding.new_encoders(options.encoder_models, modality, progress):
        return Chosen(named, [])
    try:
        if options.postpones_encoders or options.is_dry:
            return _postponed(modality, usual, options)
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
    if NONE in (*options.encoders, *(standing := _standing())):
        return Chosen([], [])
    encoders = finding.new_encoders(standing, modality, progress)
    encoders = encoders or finding.new_encoders(usual(), modality, progress)
    names = " and ".join(encoder.name for encoder in encoders)
    return Chosen(encoders, [f"The {modality} are encoded by {names} (--encoder)."] * bool(names))


def _postponed(
    modality: Modality, usual: Callable[[], Sequence[str]], options: ReadOptions
) -> Chosen:
    """It does not ask which models suit the texts, as telling their language takes a model."""
    standing = _standing()
    if NONE in (*options.encoders, *standing) or not (standing or modality == "texts" or usual()):
        return Chosen([], [])
    hub.require_libraries()
    note = f"{_COMING} the {modality} too, beside {_PLAIN[modality]} (--encoder)."
    return Chosen([], [note], is_postponed=True)


def _standing() -> list[str]:
    return os.environ.get("JGCVIZ_ENCODER", "").replace(",", " ").split()


def length_notes(texts: Sequence[str], encoders: Sequence[Encoder]) -> list[str]:
    if not any(encoder.pools for encoder in encoders):
        return []
    if not (count := sum(map(passages.is_past_budget, texts))):
        return []
    return [
        f"{_LONG}: {counted(count, 'text')}. Of such a text they read {passages.MOST_PASSAGES} "
        f"passages of up to {passages.PASSAGE_CHARACTERS} characters, spread from its start to its "
        "end. All of its words are counted and searched."
    ]


def is_about_encoders(note: str) -> bool:
    chosen = (f"The {modality} are encoded by " for modality in _PLAIN)
    return note.startswith((LACKING, _COMING, _LONG, *OF_BATCHES, *chosen))


def log_warnings(notes: Sequence[str]) -> None:
    """For the calls that return no notes."""
    for note in notes:
        if note.startswith(WARNINGS):
            _log.warning("Warning: %s", note)
