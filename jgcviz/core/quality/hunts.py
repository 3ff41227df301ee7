"""Start and end a hunt, and keep its random orders. All are settings in the log."""

import base64
import zlib
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Final

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.errors import InputError
from jgcviz.evaluation.drying_up import MOST_HITS
from jgcviz.evaluation.recall import Draws
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import Ledger
from jgcviz.store.log import Kind, Origin

CONFIDENCE: Final = 0.95
_HUNT, _ORDER = "hunt", "hunt order "  # the settings; each order's name ends in its revision


@dataclass(frozen=True)
class Goal:
    class_id: int
    recall: float | None
    confidence: float
    since: int  # the revision at which the hunt of this class began

    @classmethod
    def of(cls, ledger: Ledger) -> "Goal | None":
        """None also while its class is deleted. Hold the book's lock."""
        if not (stored := ledger.settings.get(_HUNT)) or stored.get("ended"):
            return None
        if (class_id := ledger.labels.classes.resolve(stored["class"])) == UNLABELED:
            return None
        return cls(class_id, stored["recall"], stored["confidence"], stored["since"])


@dataclass(frozen=True)
class RandomOrder:
    """Of a pool of unread rows. It is fixed before any of them is answered."""

    details: dict[str, Any]

    @property
    def row_count(self) -> int:
        """Of the project, at that time."""
        return int(self.details["samples"])

    @property
    def is_first(self) -> bool:
        """Whether it begins a test. A later round's pool is a part of the one before it."""
        return bool(self.details["first"])

    @property
    def revision(self) -> int:
        return int(self.details["revision"])

    def draws(self, is_read: Array, is_found: Array) -> Draws:
        """From an entry for each row."""
        rows, head = self.rows, _unpacked(self.details["head"], "<i4")
        ranks = np.full(self.row_count, len(head))
        ranks[head] = np.arange(len(head))
        return Draws(ranks[rows], len(head), is_read[rows], is_found[rows], self.details["hits"])

    @cached_property
    def rows(self) -> Array:
        pool = np.flatnonzero(np.unpackbits(_unpacked(self.details["pool"], "u1")))
        # NumPy keeps a bit generator's stream the same in all versions, but not its shuffles.
        keys = np.random.PCG64(self.details["seed"]).random_raw(len(pool))
        return np.asarray(pool[np.argsort(keys)])


def random_orders(ledger: Ledger, class_id: int) -> list[RandomOrder]:
    """Oldest first. They outlast a hunt, so that a new start is no second try. Hold the lock."""

    def stands(order: dict[str, Any]) -> bool:
        later = (one for one in ledger.withdrawals if one.id > order["revision"])
        is_whole = all(one.details["rows"] >= order["samples"] for one in later)
        return is_whole and ledger.labels.classes.resolve(order["class"]) == class_id

    stored = (one for name, one in ledger.settings.items() if name.startswith(_ORDER))
    return [RandomOrder(one) for one in stored if stands(one)]


def add_random_order(
    book: LabelBook, class_id: int, pool: Array, head: Array | None, rng: np.random.Generator
) -> None:
    """``pool`` flags rows. The first round has a ``head``: the likeliest of them, in order."""
    with book.lock:
        revision = book.labels.revision
        # Mixed with the revision, a program's one seed still gives each round an order of its own.
        seed = [int(rng.integers(2**32)), int(rng.integers(2**32)), revision]
        order = {
            "class": class_id,
            "revision": revision,
            "samples": len(pool),
            "pool": _packed(np.packbits(pool)),
            "head": _packed(np.array([] if head is None else head, "<i4")),
            "seed": seed,
            "hits": MOST_HITS,
            "first": head is not None,
        }
        book.commit(Kind.SETTING, Origin(), {f"{_ORDER}{revision}": order})


def start_hunt(
    book: LabelBook, class_id: int, recall: float | None, confidence: float, origin: Origin
) -> None:
    """With no ``recall`` it has no target. A hunt of the same class goes on from where it was."""
    if recall is not None and not (_is_number(recall) and 0 < recall <= 1):
        raise InputError(f"The recall must be above 0 and at most 1, such as 0.95, not {recall!r}.")
    if not (_is_number(confidence) and 0 < confidence < 1):
        raise InputError(
            f"The confidence must be above 0 and below 1, such as 0.95, not {confidence!r}."
        )
    with book.lock:
        labels, last = book.labels, book.ledger.settings.get(_HUNT)
        if class_id not in labels.classes.living:
            raise InputError(f"That {labels.noun} no longer exists.")
        goes_on = last and labels.classes.resolve(last["class"]) == class_id
        hunt = {
            "class": int(class_id),
            "recall": None if recall is None else float(recall),
            "confidence": float(confidence),
            "since": last["since"] if last and goes_on else labels.revision,
        }
        if hunt != last:
            book.commit(Kind.SETTING, origin, {_HUNT: hunt})


def end_hunt(book: LabelBook, origin: Origin) -> None:
    with book.lock:
        if (last := book.ledger.settings.get(_HUNT)) and not last.get("ended"):
            book.commit(Kind.SETTING, origin, {_HUNT: last | {"ended": True}})


def _packed(values: Array) -> str:
    return base64.b64encode(zlib.compress(values.tobytes())).decode()


def _unpacked(text: str, dtype: str) -> Array:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
