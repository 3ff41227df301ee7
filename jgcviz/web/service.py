"""All that a page can ask of a project.

A call that shows classes takes the ``person`` who asks, and reads only what is visible to them.
Reads never wait for the solver.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import IO, Any

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.exports.exporting import Contents, export_to_stream
from jgcviz.core.inspection import frames
from jgcviz.core.inspection.explanation import Explanation, explain
from jgcviz.core.inspection.facts import ProjectFacts, facts_of
from jgcviz.core.inspection.heatmaps import Heatmaps, Rounds, heatmaps, rounds
from jgcviz.core.inspection.model_account import ModelForm, model_form
from jgcviz.core.inspection.sample_card import Preview, SampleCard, preview, sample_card
from jgcviz.core.inspection.study.findings import Findings
from jgcviz.core.inspection.study.keeper import StudyKeeper
from jgcviz.core.intake.encoders import encoders_of
from jgcviz.core.intake.summary import Summary, summarise_project
from jgcviz.core.intake.uploads import Upload
from jgcviz.core.labeling.action import Action
from jgcviz.core.labeling.actions import Delivery, deliver
from jgcviz.core.labeling.assignments import Assignments, Offer
from jgcviz.core.labeling.mixed_pairs import mixed_pairs
from jgcviz.core.labeling.review import Reviewer
from jgcviz.core.labeling.splitting import SEEDS, Part, proposed_parts, to_sort
from jgcviz.core.llm.asker import Asker, Disclosure, disclosure, planned_run
from jgcviz.core.llm.run import Run, Task, Usage
from jgcviz.core.model.asking import QueueRequest
from jgcviz.core.model.choice import ModelChoice, ModelSpec
from jgcviz.core.model.maps import Space
from jgcviz.core.quality import audits
from jgcviz.core.quality.agreement import team_figures
from jgcviz.core.quality.churn import Churn
from jgcviz.core.quality.hunts import Goal
from jgcviz.core.quality.next_step import Advice, Step, Way
from jgcviz.core.quality.standing import checked_target
from jgcviz.core.search import finder
from jgcviz.core.search.query import Query
from jgcviz.core.search.traits import Cluster, Overview
from jgcviz.core.visibility import Visibility, Visible
from jgcviz.core.weak_labels import accounts
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.images.stored import thumbnail
from jgcviz.errors import InputError
from jgcviz.progress import Progress, silent
from jgcviz.schema import Dataset
from jgcviz.store.log import Origin
from jgcviz.store.remarks import Flag
from jgcviz.web.program_service import ProgramService
from jgcviz.web.replies import (
    AuditFindings,
    AuditState,
    EncodingStatus,
    FrameReply,
    Insights,
    LastAddition,
    NextStep,
    PageStatus,
    Sorting,
    Sources,
    StartedAudit,
)
from jgcviz.web.requests import AskLlm, Refill, class_pair
from jgcviz.web.team_service import TeamService
from jgcviz.words import counted

_AUDIT_TIMEOUT = 10  # seconds that a page waits for the learning
_MOST_PROPOSALS = 2000  # a page asks again after each screen


class PageService:
    """It starts the project's background work, which ends when the workspace is closed."""

    def __init__(self, workspace: Workspace, llm_servers: Sequence[str] = ()) -> None:
        self.uid, self.folder = workspace.folder.uid, workspace.folder.path
        self._opening, self._name = workspace.opening, self.folder.resolve().name
        self.studies = StudyKeeper(workspace)
        self._workspace, self._model = workspace, workspace.model
        self._visibility = Visibility(workspace)
        self.team = TeamService(workspace, self._visibility)
        self.programs = ProgramService(workspace)
        self._finder = finder.Finder(self._model.meaning)
        self._assignments = Assignments(workspace, self._visibility, self._finder)
        self._reviewer, self._overview = Reviewer(workspace), Overview(workspace)
        self._loading = workspace.workers.long_jobs.job(
            "Loading the encoders", self._load_encoders, is_brief=True
        )
        self._asker, self._llm_servers = Asker(workspace), llm_servers
        self._churn = Churn(self._model.cache, self.uid)
        self._model.solver.listen(self._churn.see)
        workspace.at_close.callback(self._churn.keep)
        self._model.start()
        workspace.watch_inbox()
        workspace.intake.encode_pending()

    @property
    def is_current(self) -> bool:
        """After a restart of the workspace, only a `renewed` service is."""
        return self._workspace.is_still(self._opening)

    def renewed(self) -> "PageService":
        return PageService(self._workspace, self._llm_servers)

    def close(self) -> None:
        self._workspace.close()

    # What changes the project

    def deliver(
        self, actions: list[Any], admit: Callable[[Action], str] = lambda action: action.author
    ) -> Delivery:
        """``admit`` names the person behind an action, or refuses it."""
        return deliver(self._workspace, actions, lambda one: self.team.origin_of(admit(one)))

    def add_upload(self, person: str, upload: Upload) -> list[str]:
        new = upload.as_more_of(self._workspace.inputs())
        if added := self._workspace.intake.add(new, Origin(person)):
            upload.leave_originals(new, self.folder)
        return added

    def read_upload(self, upload: Upload, options: dict[str, Any], *, may_be_new: bool) -> None:
        upload.read(options, self._workspace.inputs(), may_be_new=may_be_new)

    def withdraw(self, person: str, addition: int) -> list[str]:
        if (last := self.last_addition()) is None or last["id"] != addition:
            raise InputError("That is no longer the last addition.")
        return self._workspace.withdraw(Origin(person))

    def start_audit(self, person: str, size: int | None) -> StartedAudit:
        rng = np.random.default_rng()
        audit = audits.start_audit(self._workspace, size, Origin(person), rng, _AUDIT_TIMEOUT)
        return {**self.audit_state(person), "id": audit.start.id, "rows": audit.rows}

    def choose_model(self, person: str, model: ModelSpec) -> ModelForm:
        self._workspace.choose(ModelChoice.parse(model), Origin(person))
        return self.model_form(person)

    def choose_encoders(self, person: str, *, are_used: bool) -> None:
        self._workspace.intake.set_encoders_soon(None if are_used else (), Origin(person))

    def ask_llm(self, person: str, asked: AskLlm) -> None:
        self._asker.start(self._llm_run(person, asked))

    def stop_llm(self) -> None:
        self._asker.stop()

    def select(self, rows: list[int]) -> None:
        _require_rows(rows, self._workspace.dataset)
        self._workspace.selection = rows
        if len(rows) == 1:
            self._model.solver.expect_first(np.array(rows))

    def redraw(self, space: str) -> None:
        if snapshot := self._model.snapshot:
            self._workspace.maps.redraw(Space.parse(space), snapshot)

    def prepare_search(self) -> None:
        self._loading.request()

    # What shows no class

    def facts(self, person: str = "") -> ProjectFacts:
        servers = () if self.team.origin_of(person).is_invited else self._llm_servers
        return facts_of(self._workspace, self._visible_to(person), servers)

    def summary(self) -> Summary:
        return summarise_project(self._workspace.inputs())

    def last_addition(self) -> LastAddition | None:
        with self._workspace.book.lock:
            entry, dataset = self._workspace.book.ledger.last_addition, self._workspace.dataset
        if entry is None:
            return None
        return {
            "id": entry.id,
            "samples": len(dataset) - dataset.starts[-1],
            "author": entry.origin.author,
            "time": entry.time,
        }

    def previews(self, rows: list[int], *, whole: bool) -> list[Preview]:
        _require_rows(rows, dataset := self._workspace.dataset)
        return [preview(dataset, row, whole=whole) for row in rows]

    def picture(self, row: int, *, large: bool) -> tuple[bytes, str] | None:
        _require_rows([row], dataset := self._workspace.dataset)
        return thumbnail(dataset.pictures, row, large=large)

    # What a person sees

    def frame(
        self, person: str, client: str, marking: frames.Marking, has: tuple[str, str]
    ) -> tuple[FrameReply, list[Array]]:
        """``has`` are the stamps of the frame and of the map that the page has."""
        origin = self.team.origin_of(person).at(client)
        self._assignments.renew(origin.client or "")
        status = self._status(origin)  # first, or a last result could be missed
        maps, opening = self._workspace.maps, self._workspace.opening
        frame, arrays = frames.frame(self._visible_to(person), maps, opening, marking, has)
        if not status["mapper"].busy:  # asking for a map may have started its drawing
            status["mapper"] = maps.drawing.status
        return {**frame, "status": status}, arrays

    def queue(self, asked: Refill) -> list[Offer] | None:
        query = asked.query.parsed()
        _require_rows([*asked.holding, *asked.skipped, *query.like], self._workspace.dataset)
        strategy, pair = asked.strategy or "influence", class_pair(asked.pair)
        request = QueueRequest.of(strategy, pair, asked.seeking)
        person = self.team.origin_of(asked.author)
        client = person.at(asked.client).client or ""
        return self._assignments.queue(
            client, person, (request, query), asked.holding, asked.skipped
        )

    def find(self, person: str, query: Query, sort: str | None = None) -> finder.Found:
        visible = self._visible_to(person)
        _require_rows(query.like, visible.dataset)
        is_whole = not query.text or self._model.meaning.is_loaded(visible.dataset)
        if not is_whole:
            self.prepare_search()
        return self._finder.found(visible, query, sort, by_meaning=is_whole)

    def classes_of_rows(self, person: str, tag: int | None = None) -> list[Array]:
        return frames.classes_of_rows(self._visible_to(person), tag)

    def choices(self, person: str, field: str) -> finder.Choices:
        return finder.choices(self._visible_to(person), field)

    def colours(self, person: str, field: str) -> finder.Colours:
        return finder.colours(self._visible_to(person), field)

    def clusters(self, person: str) -> list[Cluster] | None:
        return self._overview.clusters(self._visible_to(person))

    def parts(self, person: str, class_id: int, count: int | None) -> list[Part]:
        found = proposed_parts(self._visible_to(person), class_id, count)
        return [replace(part, rows=part.rows[:SEEDS]) for part in found]

    def sorting(self, person: str, class_id: int) -> Sorting:
        visible = self._visible_to(person)
        return {
            "revision": visible.labels.revision,
            "parts": [*visible.labels.classes.parts(class_id)],
            "proposals": to_sort(visible, class_id)[:_MOST_PROPOSALS],
        }

    def flags(self, person: str) -> list[Flag]:
        """A note could tell a hidden sample's class."""
        visible = self._visible_to(person)
        return [one for one in visible.labels.remarks.flags.values() if visible.shows(one.row)]

    def card(self, person: str, row: int) -> SampleCard:
        visible = self._visible_to(person)
        _require_rows([row], visible.dataset)
        return sample_card(visible, row)

    def explanation(self, person: str, row: int) -> Explanation | None:
        visible = self._visible_to(person)
        _require_rows([row], visible.dataset)
        return explain(visible, row)

    def insights(self, person: str) -> Insights:
        visible, review = self._visible_to(person), self._reviewer.job
        snapshot, book = visible.snapshot, self._workspace.book
        was_checking = review.status.busy  # it may finish just after its list is read
        is_owner, team = not self.team.origin_of(person).is_invited, team_figures(book)
        if not is_owner:  # the rest tells of other people's work
            own = [one for one in team["counts"] if one[0] == person]
            team.update({"counts": own, "pairs": 0, "agreed": 0, "kappa": None})
        return {
            "revision": (snapshot or visible).labels.revision,
            "fit": frames.fit_stamp(self._workspace.opening, snapshot),
            "pairs": mixed_pairs(snapshot) if snapshot else [],
            "review": self._reviewer.doubts(visible) if is_owner else [],
            "checking": is_owner and (was_checking or review.status.busy),
            "checkFailure": review.status.failure,
            "steps": self._churn.steps() if is_owner else [],
            "flat": self._churn.is_due,
            "target": book.ledger.settings.get("target") if is_owner else None,
            "step": _in_brief(visible.next_step),
            "team": team,
            "lapse": visible.audit_lapse,
            "hunt": visible.hunt,
            "report": visible.report.words() if visible.report else None,
        }

    def sources(self, person: str) -> Sources:
        found = accounts(self._visible_to(person))
        usage = ((one.name, Usage.of(self._workspace.book, one.name)) for one in found)
        return {"accounts": found, "usage": [(name, str(one)) for name, one in usage if one.calls]}

    def preview_llm(self, person: str, asked: AskLlm) -> Disclosure:
        return disclosure(self._llm_run(person, asked))

    def audit_advice(self, person: str, target: float) -> Advice | None:
        return self._visible_to(person).audit_advice(checked_target(target))

    def audit_state(self, person: str) -> AuditState:
        visible = self._visible_to(person)
        return {
            "revision": visible.labels.revision,
            "largest": audits.LARGEST_AUDIT,
            "open": visible.hidden.audit.progress() if visible.hidden.audit else None,
            "report": visible.report.words() if visible.report else None,
        }

    def audit_findings(self, person: str) -> AuditFindings | None:
        visible = self._visible_to(person)
        if (report := visible.report) is None:
            return None
        cells = report.cells()
        return {
            "heads": report.heads,
            "basis": report.class_basis(),
            "classes": report.class_words(),
            "cells": [
                (predicted, answer, [row for row in rows if visible.shows(row)])
                for predicted, answer, rows in cells
            ],
            "counts": [len(rows) for _, _, rows in cells],
            "words": [report.contrast(a, b) for a, b, _ in cells],
        }

    def model_form(self, person: str) -> ModelForm:
        form = model_form(self._visible_to(person))
        form["warnings"] = [*self._workspace.folder.warnings, *form["warnings"]]
        return form

    def heatmaps(self, person: str, **asked: Any) -> Heatmaps | None:
        visible = self._visible_to(person)
        return heatmaps(visible, visible.snapshot, **asked) if visible.snapshot else None

    def rounds(
        self, person: str, round_: int | None = None, *, whole: bool = True
    ) -> Rounds | None:
        visible = self._visible_to(person)
        return rounds(visible, visible.snapshot, round_, whole=whole) if visible.snapshot else None

    def study_findings(self, person: str) -> Findings | None:
        findings, ids = self.studies.findings, self._workspace.dataset.ids
        hidden = {ids[row] for row in self._visible_to(person).hidden.rows if row < len(ids)}
        return findings.without(hidden) if findings and hidden else findings

    def download(
        self, person: str, stream: IO[bytes], format: str, query: Query, contents: Contents
    ) -> list[str]:
        """An export is of the whole project, unless a filter narrows it. Returns its notes."""
        snapshot = self._model.learned_so_far(silent)
        dataset, visible = (snapshot or self._workspace).dataset, self._visible_to(person)
        is_filtered = query != Query()
        if is_filtered:
            _require_rows(query.like, visible.dataset)
            rows = self._finder.rows(visible, query)
            contents = replace(contents, rows=rows[rows < len(dataset)])
        notes = export_to_stream(self._workspace, snapshot, stream, format, contents)
        if format == "zip" and not notes:
            notes = ["The photos are your own files, in a folder for each class."]
        holds_hidden = bool(visible.hidden.rows) and not is_filtered
        return self._export_warnings(dataset, holds_hidden) + notes

    def _visible_to(self, person: str) -> Visible:
        return self._visibility.to(self.team.origin_of(person))

    def _export_warnings(self, exported: Dataset, holds_hidden: bool) -> list[str]:
        warnings = []
        if waiting := len(exported.waiting):
            subject = counted(waiting, "sample is", "samples are")
            warnings.append(f"{subject} not encoded yet. Export again once all are.")
        elif exported.awaits_encoders:
            warnings.append("The pretrained model has not joined yet. Export again once it has.")
        is_switching = self._workspace.intake.switching.status.busy
        if is_switching or encoders_of(exported) != encoders_of(self._workspace.dataset):
            warnings.append("The pretrained model is still being changed. Export again after that.")
        if holds_hidden:
            warnings.append(
                "The file may show the classes of samples that you are yet to judge blindly. "
                "Answer those before you read it."
            )
        return warnings

    def _status(self, origin: Origin) -> PageStatus:
        workspace, intake = self._workspace, self._workspace.intake
        with workspace.book.lock:
            ledger = workspace.book.ledger
            undo, redo = ledger.next_undo(origin), ledger.next_redo(origin)
            goal = Goal.of(ledger)
        status: PageStatus = {
            "solver": self._model.status,
            "mapper": workspace.maps.drawing.status,
            "canUndo": undo is not None,
            "canRedo": redo is not None,
            "name": self._name,
            "withdrawal": ledger.withdrawal,
            "ranking": self._assignments.rounds,
            "hunted": goal.class_id if goal and goal.recall else None,
        }
        if not (dataset := workspace.dataset).is_encoded:
            status["encoder"] = EncodingStatus(
                **asdict(intake.encoding.status),
                waiting=len(dataset.waiting),
                awaitsModel=dataset.awaits_encoders,
            )
        if (switching := intake.switching.status).busy or switching.failure:
            status["switching"] = switching
        if (asking := self._asker.job.status).busy or asking.failure:
            status["asking"] = asking
        return status

    def _llm_run(self, person: str, asked: AskLlm) -> Run:
        if asked.url not in self._llm_servers:
            raise InputError("The page may ask only a server that jgcviz got with --allow-llm.")
        task = Task.of(asked.url, asked.model, asked.limit)
        return planned_run(self._workspace, self._visible_to(person), task, Origin(person))

    def _load_encoders(self, _: Progress) -> None:
        self._model.meaning.load(self._workspace.dataset)


def _in_brief(step: Step | None) -> NextStep | None:
    if step is None or step.way is Way.DONE:
        return None
    return {"draws": step.draws, "count": step.size or len(step.due), "answers": step.answers}


def _require_rows(rows: Sequence[int], dataset: Dataset) -> None:
    if max(rows, default=0) >= len(dataset):
        raise InputError(f"Rows must be numbers below {len(dataset)}.")
