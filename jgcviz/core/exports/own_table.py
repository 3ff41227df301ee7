"""The user's own table, with what has been said about each row."""

import numpy as np
import pandas as pd
import pyarrow as pa

from jgcviz.core.model.inputs import Inputs
from jgcviz.datasets.cells import free_name
from jgcviz.datasets.tables.identity import EXPORT_PREFIX
from jgcviz.schema import INDEX_PREFIX, Dataset, Role
from jgcviz.store.ledger import Labels


def own_table(inputs: Inputs, labels: pd.DataFrame) -> pd.DataFrame:
    """``labels`` is the plain table. Only the column that gave the first labels is written over."""
    dataset = inputs.dataset
    table = _own_columns(dataset)
    said = {"label": labels["label"], "source": labels["source"]}
    said["probability"] = labels["confidence"].where(labels["source"] != "none")
    said["author"], said["time"] = _authors_and_times(inputs.labels)
    said |= {name: labels[name] for name in labels if name.startswith("probability:")}
    for name, cells in said.items():
        is_free = name not in table or (name == "label" and dataset.roles[name] == Role.LABELS)
        table[name if is_free else free_name(EXPORT_PREFIX + name, table)] = cells
    return pd.DataFrame(table).set_axis(_index(dataset))


def _own_columns(dataset: Dataset) -> dict[str, pd.Series]:
    roles = dataset.roles
    own = {
        name: _series(column)
        for name, column in dataset.columns.items()
        if roles[name] != Role.INDEX
    }
    first = {}
    is_named = any(
        cells.astype(str).tolist() == dataset.ids
        for cells in own.values()
        if cells.iloc[:1].astype(str).tolist() == dataset.ids[:1]
    )
    if not is_named and (not own or _index(dataset).astype(str).tolist() != dataset.ids):
        first[free_name("id", own)] = pd.Series(dataset.ids)
    if dataset.texts and Role.TEXT not in roles.values():  # as in folders of format 1
        first[free_name("text", own)] = pd.Series(dataset.texts)
    return first | own


def _series(column: pa.Array) -> pd.Series:
    """Whole numbers stay whole beside a gap."""
    has_gaps = pa.types.is_integer(column.type) and column.null_count
    return column.to_pandas(types_mapper=(lambda _: pd.Int64Dtype()) if has_gaps else None)


def _index(dataset: Dataset) -> pd.Index:
    levels = {
        name.removeprefix(INDEX_PREFIX): dataset.columns[name]
        for name, role in dataset.roles.items()
        if role == Role.INDEX
    }
    if not levels or any(level.null_count for level in levels.values()):
        return pd.RangeIndex(len(dataset))
    frame = pa.table(levels).to_pandas()
    return frame.set_index(list(levels)).index.set_names([name or None for name in levels])


def _authors_and_times(labels: Labels) -> tuple[pd.Series, pd.Series]:
    authors, times = np.full((2, len(labels.of_row)), None, object)
    for row in labels.evidence.samples.tolist():
        if entry := labels.entry_of(row):
            authors[row], times[row] = entry.origin.author or None, entry.time
    return pd.Series(authors, dtype=object), pd.Series(times, dtype=object)
