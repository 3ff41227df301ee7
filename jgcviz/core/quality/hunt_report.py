"""What a hunt has read and found, in the counts and the words that a review reports."""

from dataclasses import dataclass, replace

import numpy as np

from jgcviz.core.quality.hunt_progress import HuntProgress, Phase
from jgcviz.store.ledger import Labels
from jgcviz.words import counted


@dataclass(frozen=True)
class Hunt:
    """The records are the included, the excluded, the unread and the empty.

    The included and the excluded are those read and those imported.
    """

    class_id: int
    name: str
    recall: float | None  # the target
    confidence: float
    phase: Phase
    records: int
    included: int
    excluded: int
    unread: int
    empty: int
    imported: int  # known beforehand, and not read here
    imported_finds: int
    read: int  # by a person, here
    ranked: int  # of those: all but the test's draws, so also what a search brought up
    ranked_finds: int
    random: int
    random_finds: int
    read_at_finds: tuple[int, ...]  # how many had been read at each find, that one included
    more: int | None  # about so many are left to read if none is found; None with no target
    headline: str = ""  # where it stands, or the promise
    grounds: tuple[str, ...] = ()

    @classmethod
    def of(cls, progress: HuntProgress, labels: Labels) -> "Hunt":
        goal, is_found, rows = progress.goal, progress.is_found, progress.reading[0]
        rows = rows[~labels.evidence.is_imported[rows]]
        is_find, is_drawn = is_found[rows], progress.is_drawn[rows]
        included, known = int(is_found.sum()), int(progress.is_read.sum())
        hunt = cls(
            class_id=goal.class_id,
            name=labels.classes.names[goal.class_id],
            recall=goal.recall,
            confidence=goal.confidence,
            phase=progress.phase,
            records=len(is_found),
            included=included,
            excluded=known - included,
            unread=int(progress.is_unread.sum()),
            empty=int(progress.is_empty.sum()),
            imported=known - len(rows),
            imported_finds=included - int(is_find.sum()),
            read=len(rows),
            ranked=int((~is_drawn).sum()),
            ranked_finds=int(is_find[~is_drawn].sum()),
            random=int(is_drawn.sum()),
            random_finds=int(is_find[is_drawn].sum()),
            read_at_finds=tuple((np.flatnonzero(is_find) + 1).tolist()),
            more=progress.more,
        )
        grounds = (*_account(hunt), *_caveats(hunt, progress))
        return replace(hunt, headline=_headline(hunt, progress), grounds=grounds)

    def __str__(self) -> str:
        return " ".join((self.headline, *self.grounds))


def _percent(share: float) -> str:
    return f"{100 * share:.10g}%"


def _headline(hunt: Hunt, progress: HuntProgress) -> str:
    found = f"The hunt for “{hunt.name}” has found {hunt.included:,}."
    if hunt.recall is None:
        return f"{found} It has no target, so it says nothing of how many are missed."
    target = _percent(hunt.recall)
    if hunt.phase is not Phase.REACHED:
        return (
            f"{found} A recall of {target} is not shown yet. "
            f"That takes about {counted(hunt.more or 0, 'more answer')} if no more are found."
        )
    if hunt.included == 0:
        claim = f"no sample is “{hunt.name}”."
    else:
        claim = f"at least {target} of all “{hunt.name}” samples are found: {hunt.included:,}."
    if progress.is_certain:
        return claim[0].upper() + claim[1:]
    return f"With {_percent(hunt.confidence)} confidence, {claim}"


def _account(hunt: Hunt) -> list[str]:
    said = [f"People read {hunt.read:,} of the {counted(hunt.records, 'sample')} here."]
    if hunt.random:
        said.append(
            f"They found {hunt.ranked_finds:,} in the {hunt.ranked:,} read by rank or by choice, "
            f"and {hunt.random_finds:,} in the {hunt.random:,} drawn at random."
        )
    if hunt.imported:
        subject = counted(hunt.imported, "label was", "labels were")
        said.append(
            f"{subject} imported and not checked here, {hunt.imported_finds:,} as “{hunt.name}”."
        )
    if hunt.unread:
        subject = counted(hunt.unread, "sample is", "samples are")
        said.append(f"{subject} unread, and the model's guesses of those count as no finds.")
    if hunt.empty:
        subject = counted(hunt.empty, "empty sample is", "empty samples are")
        said.append(f"{subject} left out of the hunt and of its recall.")
    return said


def _caveats(hunt: Hunt, progress: HuntProgress) -> list[str]:
    if hunt.recall is None:
        return []
    said = []
    if hunt.phase is Phase.RANKED:
        said.append("The likeliest are asked until finds dry up, and then random ones.")
    elif hunt.phase is Phase.REACHED:
        given = "answers and the imported labels" if hunt.imported else "answers"
        said.append(f"The recall holds if the {given} are right.")
    elif len(progress.due):
        said.append("Each random draw needs an answer, so a skipped one holds up the test.")
    if hunt.phase is not Phase.REACHED and (outside := len(progress.outside)):
        subject = counted(
            outside, "sample was added or lost its", "samples were added or lost their"
        )
        said.append(f"{subject} label after the draw, and must be read.")
    if hunt.phase is not Phase.REACHED and (owed := len(progress.owed)):
        subject = counted(owed, "unread sample was", "unread samples were")
        said.append(f"{subject} ranked above one that a draw has found, and must be read.")
    if dropped := progress.tests_dropped:
        subject = counted(dropped, "earlier test was", "earlier tests were")
        said.append(f"{subject} dropped, as many samples were added or lost their label.")
    return said
