"""The part of `Project` that only the page calls. It is no part of the promised interface.

Reads take the newest snapshot as it is, and never wait for the solver.
"""

import threading
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import IO, Any

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.exports.exporting import Contents, export_to_stream
from jgcviz.core.inspection import frames
from jgcviz.core.inspection.explanation import Explanation, explain
from jgcviz.core.inspection.heatmaps import Heatmaps, Rounds, heatmaps, rounds
from jgcviz.core.inspection.model_account import model_form
from jgcviz.core.inspection.sample_card import Preview, SampleCard, preview, sample_card
from jgcviz.core.inspection.study.keeper import StudyKeeper
from jgcviz.core.intake import inbox
from jgcviz.core.intake.pending import fill_in
from jgcviz.core.intake.summary import summarise
from jgcviz.core.intake.uploads import Upload
from jgcviz.core.labeling.actions import deliver
from jgcviz.core.labeling.assignments import Assignments, Offer
from jgcviz.core.labeling.mixed_pairs import mixed_pairs
from jgcviz.core.labeling.review import Reviewer
from jgcviz.core.model.asking import QueueRequest
from jgcviz.core.model.choice import ModelChoice, ModelSpec
from jgcviz.core.model.maps import Space
from jgcviz.core.quality import audits
from jgcviz.core.quality.agreement import team_figures
from jgcviz.core.quality.churn import Churn
from jgcviz.core.quality.report import CLASS_HEADS, advice, checked_target, latest_report
from jgcviz.core.search.finder import Finder
from jgcviz.core.search.query import Query
from jgcviz.core.search.traits import Overview
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.additions import in_terms_of, unknown_part
from jgcviz.datasets.images.stored import thumbnail
from jgcviz.errors import InputError, ProjectError
from jgcviz.evaluation.target import Advice
from jgcviz.progress import Progress, silent
from jgcviz.schema import Dataset
from jgcviz.store.log import Origin
from jgcviz.worker import Worker

_MOST_COLUMNS = 96  # as many as a preview has


class _Helpers:
    """What runs for the pages that look at a project."""

    def __init__(self, workspace: Workspace) -> None:
        self.finder, self.overview = Finder(workspace), Overview(workspace)
        self.open_finder = Finder(workspace, is_blind=False)  # for programs
        self.loader = Worker("Loading the encoders", lambda _: workspace.model.meaning.load())
        self.dealer, self.reviewer = Assignments(workspace, self.finder), Reviewer(workspace)
        self.churn, self.studies = (
            Churn(workspace.model.cache, workspace.folder.uid, len(workspace.dataset)),
            StudyKeeper(workspace),
        )
        if snapshot := workspace.model.snapshot:
            self.churn.see(snapshot)
        workspace.model.solver.listeners.append(self.churn.see)
        workspace.model.start()

    def close(self) -> None:
        for helper in self.dealer, self.reviewer, self.studies, self.overview:
            helper.worker.close()
        self.loader.close()
        self.churn.keep()


class PageCalls:
    def __init__(self, workspace: Workspace) -> None:
        self.folder, self.uid = workspace.folder.path, workspace.folder.uid
        self._open: Workspace | None = workspace
        self._started: _Helpers | None = None
        self._lock = threading.RLock()  # held while one workspace takes another's place
        self._inbox = Worker("Adding samples", self._look_into_inbox)
        self._filler = Worker("Encoding", self._fill_in)
        self._selected: list[int] = []

    def start(self) -> None:
        """Begin to learn before the first page asks."""
        self._helpers.dealer.worker.request()
        if self._workspace.folder.is_writable:
            self._inbox.request()
        self._encode_waiting()

    def facts(self) -> dict[str, Any]:
        dataset = self._workspace.dataset
        return {
            "uid": self.uid,
            "name": self.folder.resolve().name,
            "samples": len(dataset),
            "pictures": dataset.pictures is not None,
            "texts": bool(dataset.texts),
            "truth": any(dataset.truth or ()),
            "model": self._workspace.model.choice.name,
            "annData": any(one["name"].endswith(".h5ad") for one in dataset.sources),
            "demo": "demo" in dataset.reading,
            "meaning": self._workspace.model.meaning.is_possible,
            "columns": dataset.shown[:_MOST_COLUMNS],
            "idWidth": min(40, max(5, *map(len, dataset.ids[:: max(1, len(dataset) // 1000)])) + 2),
            "largestAudit": audits.LARGEST_AUDIT,
        }

    def summary(self) -> dict[str, Any]:
        labels = self._workspace.book.labels
        now = {
            "classes": [*labels.classes.names.values()],
            "labeled": int((labels.of_row >= 0).sum()),
        }
        return summarise(self._workspace.dataset) | now

    def deliver(self, actions: list[Any]) -> dict[str, Any]:
        with self._lock:
            return deliver(self._workspace, actions)

    def select(self, rows: list[int]) -> None:
        self._selected = self._checked(rows)

    def add_upload(self, upload: Upload, author: str) -> list[str]:
        self._workspace.require_no_waiting("Add more")
        known = self._workspace.dataset
        return self.add_read(in_terms_of(known, *upload.read_like(known)), Origin(author))

    def add_read(self, new: Dataset, origin: Origin) -> list[str]:
        """``new`` is in the project's terms."""
        with self._lock:
            self._workspace.require_no_waiting("Add more")
            batch = unknown_part(self._workspace.dataset, new)
            if batch.ids:
                self._take_in(batch, origin)
        return batch.ids

    def _take_in(self, batch: Dataset, origin: Origin) -> None:
        with self._lock:
            earlier, helpers = self._workspace, self._started
            self._open, self._started = earlier.grown(batch, origin), None

        def retire() -> None:
            earlier.retire()
            if helpers:
                helpers.close()

        threading.Thread(target=retire, name="Retiring").start()  # a step of learning may be long

    def _encode_waiting(self) -> None:
        if len(self._workspace.dataset.waiting) and self._workspace.folder.is_writable:
            self._filler.request()

    def _fill_in(self, progress: Progress) -> None:
        if len(self._workspace.dataset.waiting):
            self._workspace.model.current()  # the first question goes first
            fill_in(lambda: self._workspace, lambda one: self._take_in(one, Origin()), progress)
            self._workspace.model.learned_so_far(progress)

    def _look_into_inbox(self, _: Progress) -> None:
        self._inbox.request(inbox.LOOK_EVERY)
        inbox.take_in(self.folder, lambda new: self.add_read(new, Origin()))

    def frame(
        self, client: str, author: str, has: tuple[str, str], **marking: Any
    ) -> tuple[dict[str, Any], list[Array]]:
        """``has`` are the stamps of the frame and of the map that the page has."""
        dealer = self._helpers.dealer
        dealer.renew(client)
        summary, arrays = frames.frame(
            self._workspace, Origin(author, client), frames.Marking(**marking), *has
        )
        summary["status"]["ranking"] = dealer.rounds
        if waiting := len(self._workspace.dataset.waiting):
            summary["status"]["encoder"] = asdict(self._filler.status) | {"waiting": waiting}
        return summary, arrays

    def deal(
        self,
        client: str,
        holding: list[int],
        skipped: list[int],
        query: Any,
        author: str,
        **wish: Any,
    ) -> list[Offer] | None:
        holding, skipped = self._checked(holding), self._checked(skipped)
        return self._helpers.dealer.deal(
            client,
            (QueueRequest.of(**wish), Query.of_page(query, len(self._workspace.dataset))),
            holding,
            skipped,
            author,
        )

    def found(self, query: Any, sort: str | None) -> tuple[Array, bool]:
        """The rows, and whether they are all. While the encoders load, only words match."""
        workspace = self._workspace
        asked = Query.of_page(query, len(workspace.dataset))
        if not (is_whole := workspace.model.meaning.is_loaded or not asked.text):
            self.prepare_search()
        finder = self._helpers.finder
        return finder.rows(asked, workspace.model.snapshot, sort, by_meaning=is_whole), is_whole

    def prepare_search(self) -> None:
        self._helpers.loader.request()

    def choices(self, field: str) -> dict[str, Any]:
        return self._helpers.finder.choices(field)

    def colours(self, field: str) -> dict[str, Any]:
        return self._helpers.finder.colours(field)

    def clusters(self) -> list[dict[str, object]] | None:
        return self._helpers.overview.clusters()

    def redraw(self, space: str) -> None:
        if snapshot := self._workspace.model.snapshot:
            self._workspace.maps.redraw(Space.parse(space), snapshot)

    def previews(self, rows: list[int], *, whole: bool) -> list[Preview]:
        return [preview(self._workspace.dataset, row, whole=whole) for row in self._checked(rows)]

    def picture(self, row: int, *, large: bool) -> tuple[bytes, str] | None:
        return thumbnail(self._workspace.dataset.pictures, *self._checked([row]), large=large)

    def card(self, row: int) -> SampleCard:
        return sample_card(self._workspace, *self._checked([row]))

    def explanation(self, row: int) -> Explanation | None:
        workspace, hidden = self._workspace, set(audits.hidden_rows(self._workspace.book))
        found = explain(workspace.dataset, workspace.model.snapshot, *self._checked([row]))
        if found is None or row in hidden:
            return None
        return replace(found, neighbours=[one for one in found.neighbours if one.row not in hidden])

    def insights(self) -> dict[str, Any]:
        book, snapshot = self._workspace.book, self._workspace.model.snapshot
        reviewer, churn = self._helpers.reviewer, self._helpers.churn
        was_checking = reviewer.worker.status.busy  # it may finish just after its list is read
        report = None if audits.open_audit(book) else latest_report(book, snapshot)
        return {
            "revision": (snapshot or book).labels.revision,
            "pairs": mixed_pairs(snapshot) if snapshot else [],
            "review": reviewer.doubts(snapshot) if snapshot else [],
            "checking": was_checking or reviewer.worker.status.busy,
            "checkFailure": reviewer.worker.status.failure,
            "steps": churn.steps(),
            "flat": churn.is_due,
            "fit": f"{self._workspace.opening}.{snapshot.fit.number if snapshot else 0}",
            "target": book.ledger.settings.get("target"),
            "team": team_figures(book),
            "report": report and report.words(),
        }

    def findings(self) -> dict[str, Any] | None:
        book = self._workspace.book
        report = (
            None if audits.open_audit(book) else latest_report(book, self._workspace.model.snapshot)
        )
        if report is None:
            return None
        return {"heads": CLASS_HEADS, "classes": report.class_words(), "cells": report.cells()}

    def audit_advice(self, target: float) -> Advice | None:
        return advice(self._workspace.model.snapshot, checked_target(target))

    def begin_audit(self, size: int, author: str) -> dict[str, Any]:
        audit = audits.start_audit(
            self._workspace, size, Origin(author), np.random.default_rng(), 10
        )
        return {"id": audit.start.id, "rows": audit.rows} | self.audit_state()

    def audit_state(self) -> dict[str, Any]:
        book = self._workspace.book
        audit, revision = audits.open_audit(book), book.labels.revision
        report = None if audit else latest_report(book, self._workspace.model.snapshot)
        return {
            "revision": revision,
            "largest": audits.LARGEST_AUDIT,
            "open": audit and audit.progress(),
            "report": report and report.words(),
        }

    def model_form(self, chosen: ModelSpec = None, author: str = "") -> dict[str, Any]:
        """After switching to the ``chosen`` model, if there is one."""
        if chosen is not None:
            self._workspace.choose(ModelChoice.parse(chosen), Origin(author))
        return model_form(self._workspace)

    def heatmaps(self, **asked: Any) -> Heatmaps | None:
        snapshot = self._workspace.model.snapshot
        return heatmaps(self._workspace, snapshot, **asked) if snapshot else None

    def rounds(self, round_: int | None = None, *, whole: bool = True) -> Rounds | None:
        snapshot = self._workspace.model.snapshot
        return rounds(self._workspace, snapshot, round_, whole=whole) if snapshot else None

    @property
    def studies(self) -> StudyKeeper:
        return self._helpers.studies

    def download(
        self, stream: IO[bytes], format: str, query: Any, *, probabilities: bool, columns: bool
    ) -> list[str]:
        """Only the rows that fit the ``query``, if there is one. Returns what there is to say."""
        workspace, finder = self._workspace, self._helpers.finder
        snapshot = workspace.model.learned_so_far(silent)
        rows = (
            finder.rows(Query.of_page(query, len(workspace.dataset)), snapshot) if query else None
        )
        contents = Contents(probabilities, columns, rows)
        return export_to_stream(workspace, snapshot, stream, format, contents)

    @property
    def _workspace(self) -> Workspace:
        if (workspace := self._open) is None:
            raise ProjectError("The project is closed.")
        return workspace

    @property
    def _helpers(self) -> _Helpers:
        if started := self._started:
            return started
        with self._lock:
            self._started = self._started or _Helpers(self._workspace)
            return self._started

    def _checked(self, rows: Sequence[int]) -> list[int]:
        if max(rows, default=0) >= (count := len(self._workspace.dataset)):
            raise InputError(f"Rows must be numbers below {count}.")
        return list(rows)

    def _stop_helpers(self) -> None:
        if helpers := self._started:
            helpers.close()
        self._started = None
