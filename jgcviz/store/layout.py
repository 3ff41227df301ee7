"""The names in a project's folder."""

import re
import shlex
from pathlib import Path
from typing import Final

LOG: Final = "labels.sqlite"
LOCK: Final = "writer.lock"
BATCHES: Final = "batches"
PEOPLE: Final = "people.json"
INBOX: Final = "inbox"
ORIGINALS: Final = "originals"
WITHDRAWN: Final = "withdrawn.json"  # in a batch's folder, in case the log loses that entry
# Names that an export could be given.
_OWN = re.compile(
    r"views|sources|originals|waiting|batches|inbox|study|backups|(samples|columns)\.parquet"
)


def batch_folder(project: Path, name: str) -> Path:
    return project / BATCHES / str(int(name))


def recover_command(project: Path) -> str:
    return shlex.join(["jgcviz", "recover", str(project)])


def belongs_to(project: Path, path: Path) -> bool:
    """Whether writing to a resolved path could harm the project."""
    inside = path.is_relative_to(root := project.resolve()) and path.relative_to(root).parts
    return bool(inside and _OWN.fullmatch(inside[0]))
