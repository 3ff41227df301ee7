"""A project's views with other encoders, made from the texts and pictures that it keeps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from jgcviz.arrays import sample_rows
from jgcviz.datasets.cells import free_name
from jgcviz.datasets.images import decoding
from jgcviz.datasets.images.describer import SAMPLED_IMAGES
from jgcviz.datasets.images.stored import thumbnail
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.pretrained import is_about_encoders, length_notes, required_encoders
from jgcviz.errors import InputError
from jgcviz.features.encoders import defaults, hub
from jgcviz.features.encoders.encoder import Encoder, Modality
from jgcviz.progress import Progress, with_time_left
from jgcviz.schema import Dataset, View, ViewKind

_SIDE, _BATCH = 512, 32  # pixels, and pictures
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
    dataset.require_no_waiting("Change the encoders")
    if not (modalities := modalities_of(dataset)):
        raise InputError("Encoders need a project with one column of texts, or with pictures.")
    views = [view for view in dataset.views if view.name not in _encoded_views(dataset)]
    notes = [note for note in dataset.notes if not is_about_encoders(note)]
    for modality in modalities:
        usual = partial(_usual_models, dataset, modality)
        chosen = required_encoders(modality, usual, options, progress)
        notes += chosen.notes + length_notes(dataset.texts or [], chosen.encoders)
        for encoder in chosen.encoders:
            _insert(views, _view(dataset, modality, encoder, progress), modality)
    used = [view.encoder for view in views if view.encoder]
    if unused := [model for model in options.encoder_models if model not in used]:
        raise InputError(f"{unused[0]} does not read {' or '.join(modalities)}.")
    if models is None and not used:
        raise InputError("No pretrained model is used for such samples unless you name one.")
    if not views:
        raise InputError("The project has no other view, so it needs an encoder.")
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
    folders = [view for view in dataset.views if Path(view.encoder or "").is_absolute()]
    return _names(models) == _names(encoders_of(dataset)) and not any(
        hub.has_changed(Path(str(view.encoder)), view.revision) for view in folders
    )


def _names(models: Sequence[str]) -> set[str]:
    return {str(Path(model).resolve()) if Path(model).exists() else model for model in models}


def _usual_models(dataset: Dataset, modality: Modality) -> Sequence[str]:
    if modality == "texts":
        return defaults.for_texts(dataset.texts or [])
    rows = sample_rows(len(dataset), SAMPLED_IMAGES).tolist()
    return defaults.for_images(list(_pictures(dataset, rows).values()))


def _insert(views: list[View], view: View, modality: Modality) -> None:
    """Where a new project would have it: after the modality's other views."""
    kinds = [one.kind for one in views]
    place = len(views)
    if _PLAIN_KINDS[modality] in kinds:
        place = kinds.index(_PLAIN_KINDS[modality])
        while place < len(views) and kinds[place] in (_PLAIN_KINDS[modality], ViewKind.ENCODED):
            place += 1
    views.insert(place, replace(view, name=free_name(view.name, [one.name for one in views])))


def _view(dataset: Dataset, modality: Modality, encoder: Encoder, progress: Progress) -> View:
    if modality == "texts":
        texts = dataset.texts or []
        present = np.array([bool(text.strip()) for text in texts])
        return encoder.view(encoder.texts(texts, progress), None if present.all() else present)
    count, report = len(dataset), with_time_left(progress)
    values, present = np.zeros((count, 0), np.float32), np.zeros(count, bool)
    for start in range(0, count, _BATCH):
        report(f"Encoding images with {encoder.name}", start / count)
        if pictures := _pictures(dataset, range(start, min(count, start + _BATCH))):
            vectors = encoder.images(list(pictures.values()))
            if not present.any():
                values = np.zeros((count, vectors.shape[1]), vectors.dtype)
            values[list(pictures)] = vectors
            present[list(pictures)] = True
    return encoder.view(values, None if present.all() else present)


def _pictures(dataset: Dataset, rows: Sequence[int]) -> dict[int, Image.Image]:
    """The project's largest copies, since the originals may be gone."""
    files = {row: thumbnail(dataset.pictures, row, large=True) for row in rows}
    return {row: decoding.decode(BytesIO(one[0]), _SIDE, {}) for row, one in files.items() if one}
