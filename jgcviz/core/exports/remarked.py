"""The columns that a table of labels gains once a project has groups or flags."""

from typing import Any, Final

import pandas as pd

from jgcviz.store.ledger import Labels
from jgcviz.tags import BAR

GROUP: Final = "label_group"
NOTE: Final = "flag_note"


def with_groups_and_flags(table: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """``table`` has a row for each sample."""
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
