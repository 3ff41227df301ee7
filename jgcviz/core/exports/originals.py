"""Exports that are made of the user's own files: photos by class."""

import re
import shutil
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Final

import pandas as pd

from jgcviz.core.intake.original_pictures import original_pictures
from jgcviz.datasets.cells import listed
from jgcviz.datasets.images.stored import thumbnail
from jgcviz.datasets.listing import is_image
from jgcviz.drafts import draft_in
from jgcviz.errors import InputError, cause_of
from jgcviz.schema import Dataset

_UNSAFE: Final = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]|[. ]$')
_DEVICE: Final = re.compile(r"(?i)(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)")
_LONGEST_NAME: Final = 230  # bytes; with a number and an ending, within the usual 255

Opener = Callable[[], IO[bytes]]


def sort_into_folders(
    dataset: Dataset, labels: pd.DataFrame, sources: Sequence[Path], folder: Path
) -> list[str]:
    """The folder appears whole, or not at all. Returns what there is to say."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder. Choose another one.")
    notes: list[str] = []
    try:
        with draft_in(folder.absolute().parent) as draft:
            draft.mkdir()
            for name, opener in _sorted_pictures(dataset, labels, sources, notes):
                (draft / name).parent.mkdir(exist_ok=True)
                with opener() as original, (draft / name).open("xb") as copy:
                    shutil.copyfileobj(original, copy)
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {cause_of(error)}.") from error
    return notes


def sort_into_zip(
    dataset: Dataset, labels: pd.DataFrame, sources: Sequence[Path], stream: IO[bytes]
) -> list[str]:
    notes: list[str] = []
    with zipfile.ZipFile(stream, "w") as archive:
        for name, opener in _sorted_pictures(dataset, labels, sources, notes):
            with opener() as original, archive.open(name, "w", force_zip64=True) as copy:
                shutil.copyfileobj(original, copy)
    return notes


def _sorted_pictures(
    dataset: Dataset, labels: pd.DataFrame, sources: Sequence[Path], notes: list[str]
) -> Iterator[tuple[str, Opener]]:
    """The index of ``labels`` holds the rows."""
    if dataset.pictures is None:
        raise InputError("The project has no pictures to sort into folders. Export a table.")
    folders: dict[str | None, str] = {None: "unlabeled"}
    taken, copies, renamed, lacking = {"unlabeled"}, 0, [], []
    with ExitStack() as opened:
        originals = original_pictures(dataset, sources, opened)
        for row, sample, label in _by_folder(labels):
            stem = PurePosixPath(sample).stem if is_image(sample) else sample
            if file := originals.get(sample):
                opener, own = file.open, PurePosixPath(file.name)
                stem, ending = own.stem if is_image(own.name) else stem, own.suffix
            elif stored := thumbnail(dataset.pictures, row, large=True):
                opener, ending = partial(BytesIO, stored[0]), f".{stored[1].split('/')[1]}"
                copies += 1
            else:
                lacking.append(sample)
                continue
            if label not in folders:
                folders[label] = _unused(_plain(str(label)), "", taken)
            name = _unused(f"{folders[label]}/{_plain(stem)}", _UNSAFE.sub("_", ending[1:]), taken)
            renamed += [sample] * (name != f"{folders[label]}/{stem}{ending}")
            yield name, opener
    if copies:
        notes.append(
            f"{copies:,} of the pictures are the project's own copies, which may be smaller, as "
            "their files were not found, or have changed (--source)."
        )
    if lacking:
        notes.append(
            f"Warning: it holds only {len(labels) - len({*lacking}):,} of {len(labels):,} samples. "
            f"No picture was found for {listed(dict.fromkeys(lacking))}."
        )
    changed = [
        f"{label!r} is in {own!r}" for label, own in folders.items() if label not in (own, None)
    ]
    if changed:
        notes.append(f"Not every class can be a folder's name: {', '.join(changed)}.")
    if renamed:
        notes.append(
            f"Renamed, as their names clash or not every system allows them: {listed(renamed)}."
        )


def _by_folder(labels: pd.DataFrame) -> Iterator[tuple[int, str, str | None]]:
    """A picture goes into the folder of each of its tags."""
    for row, sample, label in labels[["id", "label"]].itertuples():
        for name in (label or ["no tag"]) if isinstance(label, list) else [label]:
            yield row, sample, name


def _plain(name: str) -> str:
    name = _UNSAFE.sub("_", name.encode(errors="replace")[:_LONGEST_NAME].decode(errors="ignore"))
    return f"_{name}" if _DEVICE.match(name) or not name else name


def _unused(stem: str, ending: str, taken: set[str]) -> str:
    def key(name: str) -> str:  # as on macOS, where neither case nor an accent's form counts
        return unicodedata.normalize("NFD", name).casefold()

    ending, number = ending and f".{ending}", 1
    name = stem + ending
    while key(name) in taken:
        name = f"{stem} ({(number := number + 1)}){ending}"
    taken.add(key(name))
    return name
