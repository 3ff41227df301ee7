"""Find the files that a data set's pictures came from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from jgcviz.datasets.files import File
from jgcviz.datasets.listing import is_image
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import LooseFiles, Source
from jgcviz.datasets.registry import as_table
from jgcviz.datasets.tables.planning import picture_files
from jgcviz.datasets.tables.table_roles import identified
from jgcviz.errors import InputError
from jgcviz.schema import Dataset, Role


def original_pictures(
    dataset: Dataset, sources: Sequence[Path], opened: ExitStack
) -> dict[str, File]:
    """By id. Archives stay open for as long as ``opened`` does.

    Names repeat from one camera folder to the next, so a file must have the sample's mark.
    Samples from before there were marks go by their ids.
    """
    marks = dataset.marks or [""] * len(dataset)
    found, times = dict[tuple[str, str], File](), Counter(marks)
    for sample, file in _pictures_in(dataset, sources, opened):
        if mark := file.mark():
            for name in (sample, _name(sample), "") if mark in times else (sample,):
                found.setdefault((mark if mark in times else "", name), file)
    files = {}
    for sample, mark in zip(dataset.ids, marks, strict=True):
        names = [sample, _name(sample), *[""] * (times[mark] == 1)] if mark else [sample]
        if fitting := [found[mark, name] for name in names if (mark, name) in found]:
            files[sample] = fitting[0]
    return files


def _pictures_in(
    dataset: Dataset, sources: Sequence[Path], opened: ExitStack
) -> Iterator[tuple[str, File]]:
    options = replace(ReadOptions.of(**dataset.reading.get("options", {})), like=dataset)
    found = [path for path in dict.fromkeys(sources) if path.exists()]
    loose = tuple(path for path in found if is_image(path.name) and path.is_file())
    values = [*([LooseFiles(loose)] if loose else []), *(p for p in found if p not in loose)]
    columns = [name for name, role in dataset.roles.items() if role == Role.PICTURE]
    for value in values:
        with suppress(InputError):  # its pictures are then among those that were not found
            if (table := as_table(Source(value, "A source", ""), options, opened)) is None:
                continue
            table, _, ids, _ = identified(table, options)
            # Row numbers name samples only within the first source.
            names = ids or (dataset.ids if value is values[0] else [""] * len(table))
            for name in {*columns, *table.pictures} & table.columns.keys():
                files = zip(names, picture_files(table, name, options), strict=False)
                yield from ((sample, file) for sample, file in files if file)


def _name(sample: str) -> str:
    return PurePosixPath(sample).name
