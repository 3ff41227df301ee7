"""Each person's count of labels, and how far two people agree."""

from collections import Counter
from typing import TypedDict

import numpy as np

from jgcviz.core.quality.spot_checks import SETTING, SpotChecks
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
        ledger, counts = book.ledger, label_counts(book).most_common()
        pairs = [
            [ledger.decisions(vote) for vote in sorted(votes, key=lambda v: v.entry.origin.author)]
            for votes in ledger.second_opinions().values()
        ]
        twice = ledger.settings.get("twice", 0)
    pairs = [pair for pair in pairs if all(pair)]
    return {
        "counts": [
            ("Imported" if name is None else name or "No name", count) for name, count in counts
        ],
        "twice": twice,
        "pairs": len(pairs),
        "agreed": sum(not contested(*pair) for pair in pairs),
        # Of tags, it is pooled over each tag's yes or no.
        "kappa": kappa([[a[key], b[key]] for a, b in pairs for key in a.keys() & b.keys()]),
    }


def against_owner(book: LabelBook) -> dict[str, list[bool]]:
    """Whether each of an annotator's spot checks agrees with the owner's label of today.

    Their first answer counts, unless they undid it, so that none is mended on a second look.
    """
    found: dict[str, list[bool]] = {}
    with book.lock:
        ledger = book.ledger
        origins = (one.origin for one in ledger.entries.values() if SETTING in one.details)
        for name in {one.author for one in origins if one.is_invited}:
            for row, votes in SpotChecks.of(book, name).answered.items():
                said = {key: one for vote in votes for key, one in ledger.decisions(vote).items()}
                if said.keys() & (owners := ledger.owners_decisions(row)).keys():
                    found.setdefault(name, []).append(not contested(said, owners))
    return found


def label_counts(book: LabelBook) -> Counter[str | None]:
    """By author, with None for the imported ones."""
    with book.lock:
        ledger, classes = book.ledger, book.labels.classes
        rows_of: dict[str | None, set[int]] = {}
        for entry in ledger.entries.values():
            if entry.id not in ledger.undone and "labels" in entry.details:
                name = None if source_of(entry) is Source.IMPORTED else entry.origin.author
                for answer, rows in entry.details["labels"]:
                    known = rows_of.setdefault(name, set())
                    change = (
                        known.update if decisions_of(answer, classes) else known.difference_update
                    )
                    change(rows)
    return Counter({name: len(rows) for name, rows in rows_of.items() if rows})


def kappa(pairs: list[list[int]]) -> float | None:
    """Cohen's. None where chance alone would agree every time."""
    if not pairs:
        return None
    one, other = np.array(pairs).T
    by_chance = sum(np.mean(one == value) * np.mean(other == value) for value in set(one))
    return float((np.mean(one == other) - by_chance) / (1 - by_chance)) if by_chance < 1 else None
