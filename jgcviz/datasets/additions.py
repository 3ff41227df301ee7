"""Read more samples as a project's were read."""

from dataclasses import replace
from typing import Any

from jgcviz.datasets.cells import strings_of
from jgcviz.datasets.joining import check_ids
from jgcviz.datasets.matching import matched_views
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.identity import is_saved_index
from jgcviz.errors import InputError
from jgcviz.schema import Dataset, Role


def options_like(known: Dataset, given: dict[str, Any]) -> ReadOptions:
    """The data set's own reading options, unless others are given."""
    chosen = {
        name: value
        for name, value in given.items()
        if value is not None and not (isinstance(value, tuple) and not value)
    }
    if chosen.get("tags", known.has_tags) != known.has_tags:
        kind = "tags" if known.has_tags else "one class a sample"
        raise InputError(f"--tags: the project has {kind}, and new samples cannot change that.")
    return replace(ReadOptions.of(**known.reading.get("options", {}) | chosen), like=known)


def in_terms_of(known: Dataset, new: Dataset, options: ReadOptions) -> Dataset:
    """With the known views. A role that the project cannot follow is refused."""
    values, present = matched_views(known.views, new)
    views = [
        replace(view, values=own, present=None if has.all() else has)
        for view, own, has in zip(known.views, values, present.T, strict=True)
    ]
    asked = options.chosen_roles | dict.fromkeys(options.text_columns, Role.TEXT)
    for name, role in asked.items():
        found = new.roles.get(name, role)
        if found != role and {found, role} & {Role.FEATURE, Role.TEXT}:
            raise InputError(
                f"--role: the project's features are settled, so {name!r} cannot change."
            )
    for name, role in known.roles.items():
        if role != Role.ID or is_saved_index(name):
            continue
        if name in new.columns and options.id_column is None:
            check_ids(f"The column {name!r}", strings_of(new.columns[name]).to_pylist())
        elif options.id_column not in new.columns:
            raise InputError(
                f"The new samples lack the column {name!r}, which holds the ids. "
                "If another does, name it with --id-column."
            )
    reading = new.reading | {"keeps_repeats": bool(options.keep_repeats)}
    return replace(new, views=views, reading=reading)
