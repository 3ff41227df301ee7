"""Pictures for samples that are only numbers, from a folder of files named by id."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from jgcviz.datasets.cells import listed
from jgcviz.datasets.images import listing
from jgcviz.datasets.images.files import describe_files
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import InputError
from jgcviz.progress import Progress
from jgcviz.schema import Pictures


def read_previews(
    folder: Path, ids: Sequence[str], options: ReadOptions, progress: Progress
) -> tuple[Pictures, list[str]]:
    try:
        found = listing.folder_files(options.allowed(folder))
    except OSError as error:
        raise InputError(f"--previews: {folder.name} cannot be read: {error.strerror}.") from error
    images = {name: path for name, path in found.items() if listing.is_image(name)}
    by_id = _by_id(images)
    paths = [by_id.get(sample) for sample in ids]
    if not any(paths):
        raise InputError(
            f"--previews: no image in {folder.name} is named after a sample: it has "
            f"{listed(images, 3) or 'none'}, and the ids are {listed(ids, 3)}."
        )
    _, pictures, notes = describe_files(paths, options, progress, views=False)
    if lacking := [sample for sample, path in zip(ids, paths, strict=True) if path is None]:
        notes.append(f"{folder.name} has no image, or several, for {listed(lacking)}.")
    return pictures, notes


def _by_id(images: dict[str, Path]) -> dict[str, Path | None]:
    """By path or else by name, with or without the ending. An ambiguous id gets no picture."""
    by_id: dict[str, Path | None] = {}
    paths = [PurePosixPath(name) for name in images]
    for keys in (
        [path.stem for path in paths],
        [path.name for path in paths],
        [str(path.with_suffix("")) for path in paths],
        list(images),
    ):
        matches: dict[str, Path | None] = {}
        for key, path in zip(keys, images.values(), strict=True):
            matches[key] = None if key in matches else path
        by_id |= matches
    return by_id
