"""Places for files and folders that take their real name only once they are whole.

A draft's maker holds a lock beside it. The system releases that when the maker is killed, so
whoever next makes a draft in that folder can tell the dead ones, and removes them.
"""

import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Final

from filelock import FileLock, Timeout

_NAME: Final = re.compile(r"(\.draft-[0-9a-f]{32})(\.lock)?")
_ABANDONED_AFTER: Final = 3600  # seconds without a change, for a draft that has no lock


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An unused path in an existing folder. Whatever is still there at the end is removed."""
    sweep(folder)
    while True:
        draft = folder / f".draft-{uuid.uuid4().hex}"
        with ExitStack() as stack:
            stack.callback(remove, _lock_of(draft))
            if _claim(draft, stack):
                stack.callback(remove, draft)
                yield draft
                return


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose bytes take the path's name only once all of them are on the disk."""
    with draft_in(path.parent) as draft:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def sweep(folder: Path) -> None:
    """Remove the folder's dead drafts. What cannot be removed is left for another time."""
    for draft in drafts_in(folder):
        with suppress(OSError, NotImplementedError):
            if (lock := _lock_of(draft)).exists():
                with FileLock(lock, timeout=0):
                    remove(draft)
                    remove(lock)  # while it is held, so that a maker who was about to lock it knows
                remove(lock)  # Windows removes no open file
            elif time.time() - _last_change(draft) > _ABANDONED_AFTER:
                remove(draft)


def drafts_in(folder: Path) -> set[Path]:
    with suppress(OSError):
        names = (_NAME.fullmatch(item.name) for item in folder.iterdir())
        return {folder / name[1] for name in names if name}
    return set()


def is_draft(path: Path) -> bool:
    """Or a draft's lock."""
    return bool(_NAME.fullmatch(path.name))


def is_in_use(draft: Path) -> bool:
    """Whether a living process is known to work on it."""
    if not _lock_of(draft).exists():
        return False
    try:
        with FileLock(_lock_of(draft), timeout=0):
            return False
    except (OSError, NotImplementedError):  # held, or another user's
        return True


def remove(path: Path) -> None:
    """A file or a folder, if it can be removed. A link is not followed."""
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def _claim(draft: Path, stack: ExitStack) -> bool:
    """False if a sweep came between the making of the lock's file and the locking."""
    lock = _lock_of(draft)
    lock.touch(exist_ok=False)  # `FileLock` would also make a folder that is missing
    try:
        stack.enter_context(FileLock(lock, timeout=0))
    except Timeout:
        return False
    except (OSError, NotImplementedError):  # a network drive without locks still takes exports
        remove(lock)
        return True
    return lock.exists()


def _lock_of(draft: Path) -> Path:
    return draft.with_name(f"{draft.name}.lock")


def _last_change(draft: Path) -> float:
    """Earlier releases took no lock, and one of them may be running."""
    return max(item.lstat().st_mtime for item in (draft, *draft.rglob("*")))
