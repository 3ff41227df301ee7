"""An encoder for new views, or the very one that made a project's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Final, NamedTuple

from jgcviz.arrays import Array
from jgcviz.features.encoders import defaults, hub, networks
from jgcviz.features.encoders.encoder import Encoder, Modality
from jgcviz.features.encoders.model_files import is_digest
from jgcviz.features.encoders.prompts import Use
from jgcviz.features.passages import Span
from jgcviz.progress import Progress, silent
from jgcviz.schema import View

STAND_IN: Final = "The given folder stands in for"  # begins a note
_is_keeping = ContextVar("is_keeping", default=False)


class Made(NamedTuple):
    """What a view was encoded by, and how."""

    model: str
    revision: str | None = None  # earlier releases stored none, and used no prompts of the model's
    by_card: bool = True  # False for the first release
    pools: bool = False  # see `View`

    @classmethod
    def of(cls, view: View) -> "Made":
        return cls(str(view.encoder), view.revision, pools=view.is_pooled)


def new_encoders(models: Sequence[str], modality: Modality, progress: Progress) -> list[Encoder]:
    """Those of the models that read this modality."""
    return [
        Encoder(model, folder, modality, revision=hub.revision_of(model, folder), pools=True)
        for model in dict.fromkeys(map(hub.located, models))
        if (folder := _folder_if_it_reads(Made(model), modality, progress))
    ]


def same_encoder(
    made: Made, modality: Modality, progress: Progress = silent, use: Use = "samples"
) -> Encoder | None:
    """None if it does not read this modality."""
    if use == "samples" and _is_keeping.get():
        return _kept_encoder(made, modality)
    return _encoder_of(made, modality, progress, use)


@contextmanager
def keeping_encoders() -> Iterator[None]:
    """For a server's predictions: a model that is loaded here stays for the next request."""
    token = _is_keeping.set(True)
    try:
        yield
    finally:
        _is_keeping.reset(token)


@lru_cache(maxsize=8)
def _kept_encoder(made: Made, modality: Modality) -> Encoder | None:
    return _encoder_of(made, modality, silent, "samples")


def _encoder_of(made: Made, modality: Modality, progress: Progress, use: Use) -> Encoder | None:
    if not (folder := _folder_if_it_reads(made, modality, progress)):
        return None
    return Encoder(
        made.model,
        folder,
        modality,
        by_card=made.by_card,
        revision=made.revision,
        use=use,
        pools=made.pools,
    )


def cached_passages(view: View, text: str) -> dict[Span, Array]:
    """Those of a text that the view's encoder has read on this machine. No model is loaded."""
    made = Made.of(view)
    if not made.pools or not (folder := hub.local_folder_of(made.model, made.revision)):
        return {}
    return Encoder(made.model, folder, "texts", revision=made.revision).cached_passages(text)


def makers_of(views: Sequence[View], given: Sequence[str]) -> tuple[list[Made], list[str]]:
    """The views' models, and notes. A ``given`` model takes the place of one of its name."""
    own = list(dict.fromkeys(Made.of(view) for view in views if view.encoder))
    known = {hub.located(made.model) for made in own}
    others = {hub.view_name(model): model for model in given if hub.located(model) not in known}
    makers, notes = [], []
    for made in own:
        model = others.pop(hub.view_name(made.model), made.model)
        if made.revision and not is_digest(made.revision) and Path(model).is_absolute():
            notes.append(
                f"{STAND_IN} {made.model} unchecked. It must hold the commit {made.revision}."
            )
        makers.append(made._replace(model=model))
    # The first release kept its models among the options, and not with the views.
    return makers + [Made(model, by_card=bool(own)) for model in others.values()], notes


def _folder_if_it_reads(made: Made, modality: Modality, progress: Progress) -> Path | None:
    if defaults.READS.get(made.model, modality) != modality:
        return None
    folder, name = hub.folder_of(made.model, progress, made.revision), hub.view_name(made.model)
    reads = made.model in defaults.READS or modality in networks.modalities(name, folder)
    return folder if reads else None
