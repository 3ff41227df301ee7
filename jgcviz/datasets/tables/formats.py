"""The table formats, by the end of the file's name. They also serve as files of labels."""

from collections.abc import Callable, Iterable
from typing import Final

from jgcviz.datasets.files import File
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.annotations import with_studio_roles
from jgcviz.datasets.tables.csv_file import read_csv
from jgcviz.datasets.tables.json_file import read_json
from jgcviz.datasets.tables.parquet_file import read_parquet
from jgcviz.datasets.tables.ris_file import read_ris
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tables.workbook import read_workbook
from jgcviz.errors import InputError, cause_of

_TEXT_READERS: Final = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".dat", ".data"), read_csv),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
    ".ris": read_ris,
}
TABLE_READERS: Final[dict[str, Callable[[File, ReadOptions], Table]]] = {
    **_TEXT_READERS,
    **{f"{ending}.gz": reader for ending, reader in _TEXT_READERS.items()},
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), read_workbook),
    ".parquet": read_parquet,
}


def read_table(file: File, options: ReadOptions, others: Iterable[str] = ()) -> Table:
    """``others`` are further formats to name if the file is in none."""
    if not (ending := ending_of(file.name, TABLE_READERS)):
        known = ", ".join(
            sorted(one for one in [*TABLE_READERS, *others] if not one.endswith(".gz"))
        )
        raise InputError(f"{file.name} is not in a known format. Use {known}.")
    try:
        return with_studio_roles(TABLE_READERS[ending](file, options))
    except OSError as error:
        raise unreadable(file.name, error) from error
    except MemoryError:
        raise InputError(f"{file.name} does not fit in this machine's free memory.") from None


def ending_of(name: str, endings: Iterable[str]) -> str:
    return max(filter(name.lower().endswith, endings), key=len, default="")


def unreadable(name: str, error: OSError) -> InputError:
    return InputError(f"{name} cannot be read: {cause_of(error)}.")
