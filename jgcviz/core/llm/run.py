"""Ask a language model about the samples, and save its answers as they come."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Final

import numpy as np

from jgcviz.arrays import UNLABELED
from jgcviz.core.llm.choosing import Wanted, turns
from jgcviz.core.llm.client import CallError, Client, checked_address
from jgcviz.core.llm.prompt import Prompt
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError, JgcvizError
from jgcviz.progress import Progress
from jgcviz.store.label_book import LabelBook, clean_name
from jgcviz.store.log import Kind, Origin
from jgcviz.store.weak import Said
from jgcviz.words import counted

_AT_ONCE: Final = 4  # calls
_SAVE_EVERY: Final = 0.5  # seconds
_MOST_FAILURES: Final = 8  # in a row


@dataclass(frozen=True)
class Task:
    url: str
    model: str  # also the name of its weak labels
    limit: int | None  # on the samples that it has answered, in this run and earlier ones

    @classmethod
    def of(cls, url: object, model: object, limit: Any) -> "Task":
        is_whole = isinstance(limit, Integral) and not isinstance(limit, bool)
        if limit is not None and not (is_whole and limit > 0):
            raise InputError(f"The limit must be a whole number above 0, not {limit!r}.")
        name = clean_name(str(model), "A language model's name")
        return cls(checked_address(url), name, limit and int(limit))


@dataclass(frozen=True)
class Usage:
    """Of all runs of one model. Printed, it is a sentence."""

    labels: int = 0
    no_class: int = 0  # replies that named none
    calls: int = 0
    rate_limits: int = 0
    timeouts: int = 0  # calls with no reply, also those that a stop cut off
    failures: int = 0  # samples that were given up for a run; the next one asks them again
    tokens_in: int = 0
    tokens_out: int = 0

    @classmethod
    def of(cls, book: LabelBook, model: str) -> "Usage":
        with book.lock:
            if (source := book.ledger.weak_sources.get(model)) is None:
                return cls()
            counts, labels = Counter(source.counts), int((source.said != UNLABELED).sum())
            no_class = int(source.is_asked.sum()) - labels
        timeouts = counts["calls"] - counts.pop("replies", 0)
        return cls(labels, no_class, timeouts=timeouts, **counts)

    def __str__(self) -> str:
        mishaps = [
            counted(count, *words)
            for count, *words in (
                (self.no_class, "reply named no class", "replies named no class"),
                (self.rate_limits, "call met a rate limit", "calls met a rate limit"),
                (self.timeouts, "call got no reply", "calls got no reply"),
                (self.failures, "sample was put off", "samples were put off"),
            )
            if count
        ]
        return (
            f"{counted(self.labels, 'weak label')} from {counted(self.calls, 'call')}, with "
            f"{self.tokens_in:,} tokens in and {self.tokens_out:,} out."
        ) + f" {', '.join(mishaps)}." * bool(mishaps)


class Run:
    """It goes on where an earlier run of the same model stopped."""

    def __init__(self, workspace: Workspace, task: Task, prompt: Prompt, origin: Origin) -> None:
        self.task, self.prompt, self._workspace, self._origin = task, prompt, workspace, origin
        is_asked = np.zeros(len(prompt.dataset), bool)
        with workspace.book.lock:
            if earlier := workspace.book.ledger.weak_sources.get(task.model):
                if not earlier.counts:
                    raise InputError(
                        f"Other weak labels are named {task.model!r}. Remove them first."
                    )
                is_asked = earlier.is_asked[: len(is_asked)].copy()
        is_open = prompt.dataset.described() & ~is_asked
        is_open[prompt.examples] = False
        self._wanted = Wanted(is_open, is_asked, task.limit or len(is_asked))
        self.size = self._wanted.left
        self._unsaved: dict[int, int | None] = {}
        self._counts, self._failures_in_a_row = Counter[str](), 0

    @property
    def example_row(self) -> int:
        return int(self._wanted.is_open.argmax())

    def __call__(self, progress: Progress) -> None:
        self._report(progress)
        with asyncio.Runner() as runner:
            client = Client(self.task.url, self.task.model, self._counts)
            try:
                for rows in turns(
                    self._workspace.model, self._wanted, lambda: self._report(progress)
                ):
                    runner.run(self._ask(client, rows.tolist(), progress))
            finally:
                runner.run(client.close())
                self._save()

    async def _ask(self, client: Client, rows: list[int], progress: Progress) -> None:
        async def work() -> None:
            for row in waiting:
                await self._ask_one(client, row)

        waiting = iter(rows)
        tasks = {asyncio.create_task(work()) for _ in range(_AT_ONCE)}
        try:
            while tasks:
                ended, tasks = await asyncio.wait(tasks, timeout=_SAVE_EVERY)
                for error in [task.exception() for task in ended]:
                    if error:
                        raise error
                self._save()
                self._report(progress)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _ask_one(self, client: Client, row: int) -> None:
        self._wanted.is_open[row] = False
        try:
            reply = await client.reply(self.prompt.messages(row), self.prompt.schema)
        except CallError as error:
            self._counts["failures"] += 1
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= min(_MOST_FAILURES, self.size):
                raise JgcvizError(
                    f"{self.task.url} keeps failing ({error}). The answers so far are saved."
                ) from error
        else:
            self._unsaved[row], self._failures_in_a_row = self.prompt.class_in(reply), 0
            self._wanted.is_asked[row] = True

    def _report(self, progress: Progress) -> None:
        usage = Usage.of(self._workspace.book, self.task.model)
        tokens = counted(usage.tokens_in + usage.tokens_out, "token")
        done = self.size - self._wanted.left
        step = f"Asked {done:,} of {self.size:,}, {tokens}"
        progress(step, done / max(1, self.size))

    def _save(self) -> None:
        """A class may have been renamed, merged or deleted since the prompt was made."""
        with (book := self._workspace.book).lock:
            is_known = self.task.model in book.ledger.weak_sources
            if not (self._unsaved or (is_known and self._counts["failures"])):
                return
            classes = book.labels.classes
            ids = (UNLABELED if one is None else one for one in self._unsaved.values())
            names = [classes.names.get(classes.resolve(one)) for one in ids]
            marks = {"counts": dict(+self._counts)}
            said = Said(self.task.model, [*self._unsaved], names, marks=marks)
            book.set_weak_labels(said, self._origin, Kind.ANSWERS)
        self._unsaved.clear()
        self._counts.clear()
        self._workspace.model.changed()
