"""What a page polls for: the state of the work, and the parts of the map that it lacks."""

from dataclasses import astuple, dataclass, replace
from typing import NotRequired, TypedDict

import numpy as np

from jgcviz.arrays import UNLABELED, Array, fingerprint
from jgcviz.core.model.maps import Map, MapKeeper, Space
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.quality.disguise import disguised_positions
from jgcviz.core.visibility import Visible
from jgcviz.evidence import Evidence
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.tags.scores import TagScores
from jgcviz.store.audits import AuditProgress
from jgcviz.tags import OPEN

NO_CLASS = 0xFFFF
HUMAN, BORDER, WEAK, FADED, IMPORTED, PARTIAL, ANNOTATED = 1, 2, 4, 8, 16, 32, 64


class CountedClass(TypedDict):
    id: int
    name: str
    colour: int
    key: int | None
    description: str
    group: str
    examples: list[int]  # the rows that are pinned
    unsorted: int  # labels that wait to be sorted, since it was split
    human: int
    assigned: int


class Tally(TypedDict):
    revision: int
    fit: str
    samples: int
    labeled: int
    imported: int  # of those, and not checked here
    partial: int  # of those, with some tags still open
    modelled: str  # of tags: changes when the model first knows a tag, or anything
    trustsImported: bool
    annotated: int  # labels that annotators gave, and no owner has checked
    trustsAnnotators: bool
    sources: list[str]  # of weak labels
    unreached: int | None
    accuracy: float | None
    audit: AuditProgress | None
    classes: list[CountedClass]
    merges: list[tuple[int, int]]  # a former class, and the one that has its labels
    calibrated: bool  # whether the confidences are probabilities
    outside: int  # samples that get their classes from the graph, but are not in it
    placing: bool  # whether those are still waiting for them
    hidden: str  # changes with the samples that are hidden from this person
    secondOpinions: int
    flagged: list[int]  # rows
    pinned: list[int]


class MapHeader(TypedDict):
    stamp: str
    count: int
    moved: bool
    hasTags: bool  # whether the arrays of bits follow
    shown: Space


class Frame(TypedDict):
    stamp: str
    labels: NotRequired[Tally]  # unless the page has this stamp
    map: NotRequired[MapHeader]


@dataclass(frozen=True)
class Marking:
    """What a page wants on its map. With no space, it shows none."""

    space: str | None = None
    border_share: float = 0.05
    weak: bool = False
    pair: tuple[int, int] | None = None
    tag: int | None = None  # its probability then takes the place of the confidence

    def marks(self, snapshot: Snapshot) -> Array:
        marks = _marks_of(snapshot.evidence, snapshot.labels.is_annotated[snapshot.rows])
        marks[snapshot.borders(self.border_share)] |= BORDER
        if self.weak:
            marks[snapshot.geometry.weak] |= WEAK
        if self.pair:
            given = np.isin(snapshot.given, self.pair)
            marks[~np.where(snapshot.human, given, snapshot.between(*self.pair))] |= FADED
        return np.asarray(marks)


def fit_stamp(opening: str, snapshot: Snapshot | None) -> str:
    return f"{opening}.{snapshot.fit.number if snapshot else 0}"


def frame(
    visible: Visible, maps: MapKeeper, opening: str, marking: Marking, has: tuple[str, str]
) -> tuple[Frame, list[Array]]:
    """``has`` are the stamps of the frame and of the map that the page has.

    The arrays have an entry a point. A new map brings rows (uint32), x and y (float32). New
    colours bring the class's place (uint16), the confidence and the marks (uint8). With tags they
    also bring a bit a tag for having it, and then one for its being answered.
    """
    snapshot, fit = visible.snapshot, fit_stamp(opening, visible.snapshot)
    space = Space.parse(marking.space) if marking.space else None
    shown = maps.current(space, snapshot) if snapshot and space else None
    map_stamp = f"{opening}.{shown.number}.{visible.hidden_key}" if shown else ""
    revision = (snapshot or visible).labels.revision
    stamp = f"{revision}/{fit}/{map_stamp}/{visible.hidden_key}/{astuple(marking)}"
    stamp += "/placing" * _is_placing(snapshot)
    if has[0] == stamp:
        return {"stamp": stamp}, []
    summary: Frame = {"stamp": stamp, "labels": _tally(visible, fit)}
    if not (shown and snapshot):
        return summary, []
    kept = shown.rows < len(visible.dataset)  # the map may be of a newer snapshot
    kept[kept] = visible.shows(shown.rows[kept])
    if not kept.all():
        shown = replace(shown, rows=shown.rows[kept], positions=shown.positions[kept])
        map_stamp += f".{len(shown.rows)}"
    moved = has[1] != map_stamp
    if moved and visible.spot_checks:
        shown = replace(shown, positions=disguised_positions(shown, snapshot, visible.spot_checks))
    summary["map"] = {
        "stamp": map_stamp,
        "count": len(shown.rows),
        "moved": moved,
        "hasTags": snapshot.tags is not None,
        "shown": shown.shown,
    }
    positions = [shown.rows.astype("<u4"), shown.positions.T.astype("<f4")] if moved else []
    return summary, [*positions, *_colours(shown, snapshot, marking)]


def classes_of_rows(visible: Visible, tag: int | None = None) -> list[Array]:
    """For lists that go beyond the map: as a frame's colours, but with class ids.

    With tags, their count and their ids (uint16) come first. It is empty until the samples outside
    the graph have been placed.
    """
    if (snapshot := visible.snapshot) is None or _is_placing(snapshot):
        return []
    given, scores = snapshot.labels.of_row, snapshot.row_scores
    assigned = np.where(given != UNLABELED, given, scores.predicted)
    return [
        *([np.r_[len(scores.classes), scores.classes].astype("<u2")] if snapshot.tags else []),
        np.where(assigned < 0, NO_CLASS, assigned).astype("<u2"),
        _confidence(scores, tag),
        _marks_of(snapshot.labels.evidence, snapshot.labels.is_annotated),
        *_tag_bits(scores, slice(None)),
    ]


def _marks_of(evidence: Evidence, is_annotated: Array) -> Array:
    marks = np.asarray(evidence.is_answered * HUMAN | evidence.is_partial * PARTIAL, np.uint8)
    marks[evidence.is_imported] |= IMPORTED
    marks[is_annotated] |= ANNOTATED
    return marks


def _confidence(scores: Scores, tag: int | None) -> Array:
    confidence = scores.confidence
    if isinstance(scores, TagScores) and tag is not None and tag in scores.classes:
        confidence = scores.probability_of(tag)
    return np.asarray((confidence * 255).astype(np.uint8))


def _tag_bits(scores: Scores, samples: Array | slice) -> list[Array]:
    if not isinstance(scores, TagScores) or scores.answers is None:
        return []
    planes = scores.has_tag[samples], scores.answers.cells(samples) != OPEN
    return [np.packbits(one, axis=1, bitorder="little") for one in planes]


def _modelled(snapshot: Snapshot | None) -> str:
    if snapshot is None or snapshot.tags is None:
        return ""
    return fingerprint(snapshot.fit.named, snapshot.tags.has_borders)[:8]


def _is_placing(snapshot: Snapshot | None) -> bool:
    return snapshot is not None and not snapshot.fit.node_set.fixed.is_attached


def _tally(visible: Visible, fit: str) -> Tally:
    snapshot, labels = visible.snapshot, (visible.snapshot or visible).labels
    totals, audit, examples = visible.totals, visible.audit, labels.examples()
    return {
        "revision": labels.revision,
        "fit": fit,
        "samples": len(labels.of_row),
        "labeled": len(labels.of_row) - totals.human[0],
        "imported": totals.imported,
        "partial": totals.partial,
        "modelled": _modelled(snapshot),
        "trustsImported": labels.trusts_imported,
        "annotated": int(labels.is_annotated.sum()),
        "trustsAnnotators": labels.trusts_annotators,
        "sources": [one.name for one in labels.evidence.weak],
        "unreached": totals.assigned[0] if visible.snapshot else None,
        "accuracy": totals.accuracy,
        "audit": audit.progress() if audit else None,
        "classes": [
            {
                "id": one.id,
                "name": one.name,
                "colour": one.colour,
                "key": one.key,
                "description": one.description,
                "group": one.group,
                "examples": examples[one.id],
                "unsorted": len(labels.unsorted(one.id)),
                "human": totals.human[one.id + 1],
                "assigned": totals.assigned[one.id + 1],
            }
            for one in labels.classes.living.values()
        ],
        "merges": labels.classes.merges(),
        "calibrated": snapshot is not None and snapshot.scores.is_calibrated,
        "outside": snapshot.fit.node_set.outside if snapshot else 0,
        "placing": _is_placing(snapshot),
        "hidden": visible.hidden_key,
        "secondOpinions": len(visible.hidden.second_opinions),
        "flagged": [row for row in labels.remarks.flags if visible.shows(row)],
        "pinned": [*labels.remarks.pinned],
    }


def _colours(shown: Map, snapshot: Snapshot, marking: Marking) -> list[Array]:
    classes = snapshot.labels.classes
    place = np.full(classes.next_id + 1, NO_CLASS, "<u2")
    place[list(classes.living)] = np.arange(len(classes.living))
    confidence = _confidence(snapshot.scores, marking.tag)
    nodes = snapshot.node_of[shown.rows]
    assigned = np.where(nodes < 0, -1, snapshot.assigned[nodes])  # a sampled graph may have changed
    return [
        place[assigned],
        confidence[nodes],
        marking.marks(snapshot)[nodes],
        *_tag_bits(snapshot.scores, nodes),
    ]
