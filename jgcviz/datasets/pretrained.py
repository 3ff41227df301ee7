"""Choose the encoders of a source's texts or images, and say so if the usual ones are lacking."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.features.encoders import defaults, hub, networks
from jgcviz.features.encoders.encoder import Encoder, Modality
from jgcviz.progress import Progress

LACKING: Final = "No pretrained model describes"  # begins the notes that are shown as warnings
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
        made_by = [view.encoder for view in options.like.views if view.encoder]
        # The first release kept its models among the options, and not with the views.
        models = list(
            {hub.view_name(one): one for one in made_by + options.encoder_models}.values()
        )
        return Chosen(_reading(modality, models, progress, by_card=bool(made_by)), [])
    if named := _reading(modality, options.encoder_models, progress):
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
    if named := _reading(modality, options.encoder_models, progress):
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
    encoders = _reading(modality, standing, progress) or _reading(modality, usual(), progress)
    names = " and ".join(encoder.name for encoder in encoders)
    return Chosen(encoders, [f"The {modality} are encoded by {names} (--encoder)."] * bool(names))


def is_about_encoders(note: str) -> bool:
    return note.startswith((LACKING, *(f"The {one} are encoded by " for one in _PLAIN)))


def _reading(
    modality: Modality, models: Sequence[str], progress: Progress, *, by_card: bool = True
) -> list[Encoder]:
    """Those of the models that read this modality."""
    encoders = []
    for model in dict.fromkeys(models):
        if defaults.READS.get(model, modality) == modality:
            folder = hub.folder_of(model, progress)
            name = hub.view_name(model)
            if model in defaults.READS or modality in networks.modalities(name, folder):
                encoders.append(Encoder(model, folder, modality, by_card=by_card))
    return encoders
