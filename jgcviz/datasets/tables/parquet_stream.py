"""A Parquet file whose columns get their roles once, so that every batch is read alike."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Final

from jgcviz.datasets.files import File
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.pretrained import WARNINGS
from jgcviz.datasets.tables.parquet_file import parquet_batches, parquet_column, parquet_rows
from jgcviz.datasets.tables.parquet_ids import IdColumn, find_ids
from jgcviz.datasets.tables.plan import Plan
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tables.table_roles import part_of_table
from jgcviz.datasets.tables.table_views import make_views
from jgcviz.datasets.tables.vectors import vectors
from jgcviz.progress import silent
from jgcviz.schema import Dataset
from jgcviz.typed_columns import is_text

_HEAD_ROWS: Final = 2048


@dataclass(frozen=True)
class ParquetStream:
    file: File
    options: ReadOptions
    count: int
    plan: Plan
    ids: IdColumn | None  # without one, the rows' numbers are the ids
    vector_lengths: dict[str, int]
    warnings: list[str]  # by its first rows

    @classmethod
    def of(cls, file: File, view_name: str, options: ReadOptions) -> "ParquetStream | None":
        """None if the file has no features, or has some that cannot be read row by row."""
        head = next(parquet_batches(file, options, _HEAD_ROWS))
        part = part_of_table(head, view_name, options)
        if not part.views or _needs_all_rows(head, plan := Plan.of(part.reading["plan"]), options):
            return None
        lengths = {name: _vector_length(file, name) for name in plan.vectors if name in plan.needed}
        ids = find_ids(file, head, options, plan.needed)
        warnings = [note for note in part.notes if note.startswith(WARNINGS)]
        plan = replace(plan, images=None)
        return cls(file, options, parquet_rows(file), plan, ids, lengths, warnings)

    def batches(self, rows: int) -> Iterator[Dataset]:
        for table in parquet_batches(self.file, self.options, rows):
            table = replace(table, vector_lengths=self.vector_lengths)
            ids = table.texts(self.ids.name) if self.ids else table.index or []
            yield Dataset(ids, make_views(table, self.plan, self.options, silent).views)


def _needs_all_rows(head: Table, plan: Plan, options: ReadOptions) -> bool:
    """The form of images, and of numbers and dates that are text, is judged by all of them."""
    scalars = {name for group in plan.groups.values() for name in group}
    scalars -= {*plan.vectors, *plan.categories}
    has_written = any(is_text(head.columns[name]) for name in scalars)
    return has_written or plan.image_views or options.image_shape is not None


def _vector_length(file: File, name: str) -> int:
    lengths = (vectors(table, name).shape[1] for table in parquet_column(file, name, _HEAD_ROWS))
    return int(next(filter(None, lengths), 0))
