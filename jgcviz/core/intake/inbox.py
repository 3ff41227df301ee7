"""Hand new samples to the program that has the project open, through the project's folder.

A batch's folder is renamed as it goes from draft to waiting to taken, so each step is atomic.
"""

import json
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Final

from jgcviz.drafts import draft_in, remove
from jgcviz.errors import JgcvizError, ProjectError, cause_of
from jgcviz.schema import Dataset
from jgcviz.store.dataset_files import read_dataset, read_description, write_dataset
from jgcviz.store.folder import is_held
from jgcviz.store.layout import INBOX
from jgcviz.store.leftovers import sweep_inbox
from jgcviz.writers.tables import whole_file

LOOK_EVERY: Final = 0.3  # seconds
_TIMEOUT: Final = 10.0  # seconds, for the other program to take the batch
_UNDO: Final = "undo"


def hand_over(folder: Path, new: Dataset | None) -> list[str]:
    """Returns the ids that the other program added. None asks it to undo the last addition."""
    try:
        (folder / INBOX).mkdir(exist_ok=True)
        with draft_in(folder / INBOX) as draft:
            answer = _answer_to(folder, new, draft)
    except OSError as error:
        raise ProjectError(f"{folder} cannot be written to: {cause_of(error)}.") from error
    if "error" in answer:
        raise ProjectError(answer["error"])
    return list(answer["ids"])


def _answer_to(folder: Path, new: Dataset | None, draft: Path) -> dict[str, Any]:
    waiting, taken, reply = (draft.with_suffix(end) for end in (".waiting", ".taken", ".reply"))
    try:
        draft.mkdir()
        if new is None:
            (draft / _UNDO).touch()
        else:
            write_dataset(draft, new)
            (draft / "labels.json").write_text(json.dumps(new.labels), "utf-8")
        draft.rename(waiting)
        deadline = time.monotonic() + _TIMEOUT
        while not reply.exists():
            if time.monotonic() > deadline and _is_withdrawn(waiting, draft):
                raise ProjectError(
                    f"{folder} is open in a program that does not serve it. Do this there."
                )
            if not is_held(folder) and not reply.exists():
                raise ProjectError(f"The server of {folder} has stopped. Run the command again.")
            time.sleep(0.05)
        return dict(json.loads(reply.read_text("utf-8")))
    finally:
        for stage in waiting, taken, reply:
            remove(stage)


def take_in(
    folder: Path, add: Callable[[Dataset], list[str]], undo: Callable[[], list[str]]
) -> None:
    def add_from(taken: Path) -> list[str]:
        labels = json.loads((taken / "labels.json").read_text("utf-8"))
        return add(replace(read_dataset(taken, read_description(taken)), labels=labels))

    sweep_inbox(folder)
    for waiting in sorted(folder.glob(f"{INBOX}/*.waiting")):
        try:
            taken = waiting.rename(waiting.with_suffix(".taken"))
        except OSError:  # withdrawn
            continue
        if (taken / _UNDO).exists():  # it ends the project's workers, and this is one of them
            threading.Thread(target=_reply, args=(taken, undo), name="Undoing").start()
        else:
            _reply(taken, partial(add_from, taken))


def _reply(taken: Path, work: Callable[[], list[str]]) -> None:
    try:
        answer: dict[str, object] = {"ids": work()}
    except (JgcvizError, OSError, ValueError, MemoryError) as error:
        answer = {"error": str(error) or type(error).__name__}
    shutil.rmtree(taken, ignore_errors=True)
    with whole_file(taken.with_suffix(".reply")) as file:
        file.write(json.dumps(answer).encode())


def _is_withdrawn(waiting: Path, draft: Path) -> bool:
    with suppress(OSError):
        return bool(waiting.rename(draft))
    return False
