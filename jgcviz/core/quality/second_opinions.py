"""The samples that go to two people."""

import zlib

import numpy as np

from jgcviz.errors import InputError
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Kind, Origin


def share_twice(book: LabelBook, percent: int, origin: Origin) -> None:
    if not 0 <= percent <= 100:
        raise InputError(f"The share must be from 0 to 100%, not {percent}.")
    book.commit(Kind.SETTING, origin, {"twice": percent})


def due_to(book: LabelBook, author: str) -> list[int]:
    """The rows of the chosen share that one other person, and nobody else, has labeled."""
    with book.lock:
        percent = book.ledger.settings.get("twice", 0)
        if not (percent and author):
            return []
        labeled = np.flatnonzero(book.labels.evidence.is_answered)
        chosen = (row for row in map(int, labeled) if zlib.crc32(b"%d" % row) % 100 < percent)
        by_row = ((row, book.ledger.authors_of(row)) for row in chosen)
        return [row for row, names in by_row if len(names) == 1 and not names & {author, ""}]
