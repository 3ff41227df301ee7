"""Pictures for samples that are only numbers, from a folder of files named by id."""

from collections.abc import Sequence
from pathlib import Path

from jgcviz.datasets import listing
from jgcviz.datasets.cells import listed
from jgcviz.datasets.files import File
from jgcviz.datasets.images.files import describe_files
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import InputError, cause_of
from jgcviz.progress import Progress
from jgcviz.schema import Pictures


def read_previews(
    folder: Path, ids: Sequence[str], options: ReadOptions, progress: Progress
) -> tuple[Pictures, list[str], list[str]]:
    """The pictures, their marks, and notes."""
    try:
        found = listing.folder_files(options.allowed(folder))
    except OSError as error:
        raise InputError(f"--previews: {folder.name} cannot be read: {cause_of(error)}.") from error
    images = {name: path for name, path in found.items() if listing.is_image(name)}
    by_id = listing.by_id(images)
    paths = [by_id.get(sample) for sample in ids]
    if not any(paths):
        raise InputError(
            f"--previews: no image in {folder.name} is named after a sample: it has "
            f"{listed(images, 3) or 'none'}, and the ids are {listed(ids, 3)}."
        )
    files = [File.at(options.allowed(path)) if path else None for path in paths]
    read = describe_files(files, folder.name, {}, options, progress, views=False)
    pictures, notes = read.pictures, read.notes
    if lacking := [sample for sample, path in zip(ids, paths, strict=True) if path is None]:
        notes.append(f"{folder.name} has no image, or several, for {listed(lacking)}.")
    return pictures, [file.mark() if file else "" for file in files], notes
