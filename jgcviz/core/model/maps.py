"""Keeps the maps that somebody is looking at in step with the model."""

import time
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count

import numpy as np

from jgcviz.arrays import Array, fingerprint
from jgcviz.core.model.live_model import LiveModel
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.errors import InputError
from jgcviz.graph.neighbours import nearest
from jgcviz.maps import tsne
from jgcviz.maps.placement import MOST_LANDMARKS, Placement
from jgcviz.progress import Progress
from jgcviz.worker import Worker

_WATCHED_FOR = 5.0  # seconds after the last request


class Space(StrEnum):
    LABELS = "labels"
    PROJECTION = "projection"
    FEATURES = "features"

    @classmethod
    def parse(cls, name: str) -> "Space":
        if name not in list(cls):
            raise InputError(f"There is no map {name!r}. Choose from {', '.join(cls)}.")
        return cls(name)


@dataclass(frozen=True)
class Map:
    number: int
    rows: Array
    positions: Array
    shown: Space  # the features are shown until there are two classes
    layout: Array  # t-SNE's own coordinates of the landmarks
    class_count: int
    input_key: str  # empty until the layout is finished
    landmark_rows: Array


class MapKeeper:
    def __init__(self, model: LiveModel, project_uid: str, worker: Worker) -> None:
        self.drawing = worker.job("Drawing the map", self._draw_watched)
        self._model, self._uid, self._cache = model, project_uid, model.cache
        self._maps: dict[Space, Map] = {}
        self._watched: dict[Space, float] = {}
        self._asked_for: dict[Space, tuple[int, int]] = {}
        self._afresh: set[Space] = set()
        self._numbers = count(1)

    def current(self, space: Space, snapshot: Snapshot) -> Map | None:
        """The latest map. Asking for it is what keeps it following the model."""
        space = shown_space(space, snapshot)
        if space not in self._watched:
            self._restore(space, snapshot)
        self._watched[space] = time.monotonic()
        is_quick = space is Space.LABELS and len(snapshot.rows) <= MOST_LANDMARKS
        moment = snapshot.fit.number, snapshot.labels.revision * is_quick
        if self._asked_for.get(space) != moment:
            self._asked_for[space] = moment
            self.drawing.request()
        return self._maps.get(space)

    def redraw(self, space: Space, snapshot: Snapshot) -> None:
        """Lay a map out from nothing, for when warm starts have left it tangled."""
        self._afresh.add(shown_space(space, snapshot))
        self.drawing.request(cancel=True)

    def _draw_watched(self, progress: Progress) -> None:
        for space, seen in sorted(self._watched.copy().items(), key=lambda item: -item[1]):
            snapshot = self._model.snapshot
            watched = time.monotonic() - seen < _WATCHED_FOR
            if snapshot and watched and shown_space(space, snapshot) is space:
                self._draw(space, snapshot, progress)
            else:
                self._asked_for.pop(space, None)

    def _draw(self, space: Space, snapshot: Snapshot, progress: Progress) -> None:
        points, rows = map_input(space, snapshot), snapshot.rows
        key = fingerprint(points)
        classes = 0 if space is Space.FEATURES else len(snapshot.scores.classes)
        afresh = space in self._afresh
        self._afresh.discard(space)
        last = None if afresh else self._maps.get(space)
        if last and last.input_key == key:
            return
        progress("Drawing the map", 0)
        placement = Placement(points, len(snapshot.fit.node_set.fixed.rows))
        landmarks = points[placement.landmarks]

        def publish(layout: Array, input_key: str = "") -> None:
            positions = placement.positions(layout)
            self._maps[space] = Map(
                next(self._numbers),
                rows,
                positions,
                space,
                layout,
                classes,
                input_key,
                rows[placement.landmarks],
            )

        warm = last is not None and bool(last.input_key) and last.shown is space
        runs: tuple[tuple[int, float], ...] = tsne.FRESH
        if last and warm:
            layout = _carried_over(last, snapshot, points, placement.landmarks)
            same_kind = last.class_count == classes and space is not Space.FEATURES
            is_brief = not snapshot.is_learned and len(points) <= MOST_LANDMARKS
            runs = tsne.RESHAPE if not same_kind else tsne.NUDGE if is_brief else tsne.FOLLOW
        else:
            publish(layout := tsne.first_layout(landmarks))
        frames = tsne.optimise(landmarks, layout, runs, reseed=warm)
        for done, layout in enumerate(frames, 1):
            if done < len(runs):
                if not warm:
                    publish(layout)
                progress("Drawing the map", done / len(runs))
        publish(layout, key)
        self._cache.set(self._maps[space], "map", self._uid, space.value)

    def _restore(self, space: Space, snapshot: Snapshot) -> None:
        kept = self._maps.get(space) or self._cache.get("map", self._uid, space.value)
        # A copy of the project has the same uid, and may have other rows.
        if kept is not None and kept.rows.max() < len(snapshot.node_of):
            self._maps[space] = replace(kept, number=next(self._numbers))


def _carried_over(last: Map, snapshot: Snapshot, points: Array, landmarks: Array) -> Array:
    """The last layout. After samples were added, new landmarks start beside the nearest old one."""
    if np.array_equal(last.landmark_rows, snapshot.rows[landmarks]):
        return last.layout
    nodes = snapshot.node_of[last.landmark_rows]
    layout, nodes = last.layout[nodes >= 0], nodes[nodes >= 0]
    beside = nearest(points[nodes], 1, points[landmarks]).indices[:, 0]
    jitter = np.random.default_rng(0).normal(0, 0.05, (len(landmarks), 2))
    return np.asarray(layout[beside] + jitter)


def shown_space(space: Space, snapshot: Snapshot) -> Space:
    scores = snapshot.own if space is Space.PROJECTION else snapshot.scores
    return space if scores.has_borders else Space.FEATURES


def map_input(space: Space, snapshot: Snapshot) -> Array:
    features = snapshot.geometry.points
    if space is Space.FEATURES:
        return features
    if space is Space.PROJECTION:
        return snapshot.projection.scores(features).astype(np.float32)
    if snapshot.tags:  # as log odds, the many unlikely tags would outweigh a sample's own
        return np.ascontiguousarray(np.sqrt(snapshot.tags.probabilities), np.float32)
    scores = snapshot.scores
    values = np.ascontiguousarray(scores.values, np.float32)
    if scores.reached.all():
        return values
    # Unreached samples have no scores, so they are placed by their features, to one side.
    scale = scores.typical_margin
    own = features[:, np.argsort(-features.var(axis=0))[:10]]
    apart = np.column_stack([own / (own.std() or 1), np.full(len(own), 5)]) * scale
    reached = scores.reached[:, None]
    return np.hstack([values * reached, apart * ~reached]).astype(np.float32)
