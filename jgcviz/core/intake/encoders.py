"""A project's views with other encoders, made from the texts and pictures that it keeps."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from jgcviz.arrays import Array, sample_rows
from jgcviz.datasets.cells import free_name
from jgcviz.datasets.files import UNREADABLE, File
from jgcviz.datasets.images import decoding
from jgcviz.datasets.images.describer import SAMPLED_IMAGES
from jgcviz.datasets.images.files import ENCODER_SIDE
from jgcviz.datasets.images.stored import thumbnail
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.pretrained import (
    Chosen,
    choose_encoders,
    is_about_encoders,
    length_notes,
    required_encoders,
)
from jgcviz.datasets.tables.plan import Plan
from jgcviz.errors import InputError
from jgcviz.features.encoders import defaults, hub
from jgcviz.features.encoders.encoder import Encoder, Modality
from jgcviz.progress import Progress, with_time_left
from jgcviz.schema import Dataset, View, ViewKind

Choose = Callable[[Modality, Callable[[], Sequence[str]], ReadOptions, Progress], Chosen]

_BATCH = 32  # pictures
_PLAIN_KINDS = {"texts": ViewKind.WORDS, "images": ViewKind.DESCRIPTOR}


def encoders_of(dataset: Dataset) -> list[str]:
    return list(dict.fromkeys(_encoded_views(dataset).values()))


def modalities_of(dataset: Dataset) -> list[Modality]:
    """What an encoder could read. A text or a picture that is only shown does not count."""
    plans = [part["plan"] for part in dataset.reading.get("parts", ()) if "plan" in part]
    texts = sum(plan["text_views"] for plan in plans)
    photos = sum(plan["image_views"] for plan in plans)
    descriptors = any(view.kind is ViewKind.DESCRIPTOR for view in dataset.views)
    if texts > 1 or photos > 1:  # only the first source's are kept
        return []
    found: list[Modality] = []
    if texts and dataset.texts:
        found.append("texts")
    if (photos or descriptors) and dataset.pictures and "parts" in dataset.reading:
        found.append("images")
    return found


def with_encoders(
    dataset: Dataset, models: Sequence[str] | None, progress: Progress
) -> Dataset | None:
    """The batch that replaces the views. None if the project has these encoders already."""
    options = ReadOptions.of(encoders=models if models is None else [*models] or [NONE])
    if models is not None and _has_just(dataset, options.encoder_models):
        return None
    if not (modalities := modalities_of(dataset)):
        raise InputError("Encoders need a project with one column of texts, or with pictures.")
    batch = _encoded(dataset, options, required_encoders, {}, progress)
    used = [view.encoder for view in batch.views if view.encoder]
    if unused := [model for model in options.encoder_models if model not in used]:
        raise InputError(f"{unused[0]} does not read {' or '.join(modalities)}.")
    if models is None and not used:
        raise InputError("No pretrained model is used for such samples unless you name one.")
    if not batch.views:
        raise InputError("The project has no other view, so it needs an encoder.")
    return batch


def with_awaited_encoders(
    dataset: Dataset, photos: Mapping[str, File], progress: Progress
) -> Dataset:
    """The batch that ends the wait, with a warning if the usual models are not to be had.

    The original ``photos``, by id, give the same vectors as new samples will get.
    """
    return _encoded(dataset, ReadOptions(), choose_encoders, photos, progress)


def _encoded(
    dataset: Dataset,
    options: ReadOptions,
    choose: Choose,
    photos: Mapping[str, File],
    progress: Progress,
) -> Dataset:
    views = [view for view in dataset.views if view.name not in _encoded_views(dataset)]
    notes = [note for note in dataset.notes if not is_about_encoders(note)]
    for modality in modalities_of(dataset):
        chosen = choose(modality, partial(_usual_models, dataset, modality), options, progress)
        notes += chosen.notes + length_notes(dataset.texts or [], chosen.encoders)
        for encoder in chosen.encoders:
            progress(f"Loading {encoder.name}", 0)
            if modality == "texts":
                view = _view_of_texts(dataset, encoder, progress)
            else:
                view = _view_of_pictures(dataset, encoder, photos, progress)
            _insert(views, view, modality)
    remembered = dataset.reading.get("options", {}) | {"encoders": list(options.encoders)}
    return Dataset(
        dataset.ids, views, notes=notes, reading={"replaces_views": True, "options": remembered}
    )


def _encoded_views(dataset: Dataset) -> dict[str, str]:
    """Each one's model. The first release kept its models only among the options."""
    named = dataset.reading.get("options", {}).get("encoders", ())
    by_name = {hub.view_name(model): model for model in named if model != NONE}
    models = {view.name: view.encoder or by_name.get(view.name) for view in dataset.views}
    return {name: model for name, model in models.items() if model}


def _has_just(dataset: Dataset, models: Sequence[str]) -> bool:
    """A folder whose model has changed counts as another."""
    if dataset.awaits_encoders:
        return False
    folders = [view for view in dataset.views if Path(view.encoder or "").is_absolute()]
    return _names(models) == _names(encoders_of(dataset)) and not any(
        hub.has_changed(Path(str(view.encoder)), view.revision) for view in folders
    )


def _names(models: Sequence[str]) -> set[str]:
    return {str(Path(model).resolve()) if Path(model).exists() else model for model in models}


def _usual_models(dataset: Dataset, modality: Modality) -> Sequence[str]:
    if modality == "texts":
        return defaults.for_texts(dataset.texts or [])
    ready = _ready_rows(dataset)
    rows = ready[sample_rows(len(ready), SAMPLED_IMAGES)]
    return defaults.for_images(list(_pictures(dataset, rows, {}).values()))


def _insert(views: list[View], view: View, modality: Modality) -> None:
    """Where a new project would have it: after the modality's other views."""
    kinds = [one.kind for one in views]
    place = len(views)
    if _PLAIN_KINDS[modality] in kinds:
        place = kinds.index(_PLAIN_KINDS[modality])
        while place < len(views) and kinds[place] in (_PLAIN_KINDS[modality], ViewKind.ENCODED):
            place += 1
    views.insert(place, replace(view, name=free_name(view.name, [one.name for one in views])))


def _ready_rows(dataset: Dataset) -> Array:
    """Those that wait get all their views when their portion joins."""
    return np.setdiff1d(np.arange(len(dataset)), dataset.waiting)


def _view_of_texts(dataset: Dataset, encoder: Encoder, progress: Progress) -> View:
    later = set(dataset.waiting.tolist())
    texts = ["" if row in later else text for row, text in enumerate(dataset.texts or [])]
    present = np.array([bool(text.strip()) for text in texts])
    return encoder.view(encoder.texts(texts, progress), None if present.all() else present)


def _view_of_pictures(
    dataset: Dataset, encoder: Encoder, photos: Mapping[str, File], progress: Progress
) -> View:
    count, rows, report = len(dataset), _ready_rows(dataset), with_time_left(progress)
    values, present = np.zeros((count, 0), np.float32), np.zeros(count, bool)
    for start in range(0, len(rows), _BATCH):
        report(f"Encoding images with {encoder.name}", start / len(rows))
        if pictures := _pictures(dataset, rows[start : start + _BATCH], photos):
            vectors = encoder.images(list(pictures.values()))
            if not present.any():
                values = np.zeros((count, vectors.shape[1]), vectors.dtype)
            values[list(pictures)] = vectors
            present[list(pictures)] = True
    return encoder.view(values, None if present.all() else present)


def _pictures(dataset: Dataset, rows: Array, photos: Mapping[str, File]) -> dict[int, Image.Image]:
    """From the original ``photos``, or else from the project's largest copies."""
    pictures = {}
    for row in rows.tolist():
        if (copy := thumbnail(dataset.pictures, row, large=True)) is None:
            continue
        if original := photos.get(dataset.ids[row]):
            ranges = Plan.of(dataset.reading["parts"][0]["plan"]).ranges
            with suppress(*UNREADABLE), original.open() as content:
                pictures[row] = decoding.decode(content, ENCODER_SIDE, ranges)
        if row not in pictures:
            pictures[row] = decoding.decode(BytesIO(copy[0]), ENCODER_SIDE, {})
    return pictures
