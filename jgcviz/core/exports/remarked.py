"""Groups, the guideline and flags, as tables or as columns beside the labels."""

from typing import Any

import pandas as pd

from jgcviz.core.model.inputs import Inputs
from jgcviz.datasets.tables.identity import GROUP, NOTE
from jgcviz.store.ledger import Labels
from jgcviz.tags import BAR


def with_groups_and_flags(table: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """``table`` has a row for each sample. It gains only the columns that are of use."""
    group_of = {one.name: one.group for one in labels.classes.living.values() if one.group}

    def groups(label: Any) -> str | None:
        names = label if isinstance(label, list) else [label]
        return BAR.join(dict.fromkeys(filter(None, map(group_of.get, names)))) or None

    columns: dict[str, list[str | None]] = {}
    if group_of:
        columns[GROUP] = [*map(groups, table["label"])]
    if flags := labels.remarks.flags:
        columns[NOTE] = [None] * len(table)
        for row, flag in flags.items():
            columns[NOTE][row] = flag.note or "flagged"
    return table.assign(**{name: pd.Series(one, dtype=object) for name, one in columns.items()})


def guideline_table(inputs: Inputs) -> pd.DataFrame:
    ids, examples = inputs.dataset.ids, inputs.labels.examples()
    rows = [
        (one.name, one.group or None, one.description, [ids[row] for row in examples[one.id]])
        for one in inputs.labels.classes.by_group.values()
    ]
    columns = ["class", "group", "description", "examples"]
    return pd.DataFrame(rows, columns=columns, dtype=object).set_index("class")


def flags_table(inputs: Inputs) -> pd.DataFrame:
    ids, flags = inputs.dataset.ids, inputs.labels.remarks.flags.values()
    rows = [(ids[one.row], one.note, one.author or None, one.time) for one in flags]
    return pd.DataFrame(rows, columns=["id", "note", "author", "time"], dtype=object)
