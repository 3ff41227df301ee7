"""Each person's count of labels, and how far two people agree."""

from collections import Counter
from typing import TypedDict

import numpy as np

from jgcviz.evidence import Source
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import source_of
from jgcviz.store.tag_sheet import contested, decisions_of


class Team(TypedDict):
    counts: list[tuple[str, int]]
    twice: int
    pairs: int
    agreed: int
    kappa: float | None


def team_figures(book: LabelBook) -> Team:
    with book.lock:
        ledger, classes = book.ledger, book.labels.classes
        rows_of: dict[str, set[int]] = {}
        for entry in ledger.entries.values():
            if entry.id not in ledger.undone and "labels" in entry.details:
                is_imported = source_of(entry) is Source.IMPORTED
                name = "Imported" if is_imported else entry.origin.author or "No name"
                for answer, rows in entry.details["labels"]:
                    known = rows_of.setdefault(name, set())
                    (known.update if decisions_of(answer, classes) else known.difference_update)(
                        rows
                    )
        pairs = [
            [ledger.decisions(vote) for vote in sorted(votes, key=lambda v: v.entry.origin.author)]
            for votes in ledger.second_opinions().values()
        ]
        twice = ledger.settings.get("twice", 0)
    pairs = [pair for pair in pairs if all(pair)]
    return {
        "counts": Counter(
            {name: len(rows) for name, rows in rows_of.items() if rows}
        ).most_common(),
        "twice": twice,
        "pairs": len(pairs),
        "agreed": sum(not contested(*pair) for pair in pairs),
        # Of tags, it is pooled over each tag's yes or no.
        "kappa": kappa([[a[key], b[key]] for a, b in pairs for key in a.keys() & b.keys()]),
    }


def kappa(pairs: list[list[int]]) -> float | None:
    """Cohen's. None where chance alone would agree every time."""
    if not pairs:
        return None
    one, other = np.array(pairs).T
    by_chance = sum(np.mean(one == value) * np.mean(other == value) for value in set(one))
    return float((np.mean(one == other) - by_chance) / (1 - by_chance)) if by_chance < 1 else None
