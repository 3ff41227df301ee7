"""The audit, and what the page says about the labels as a whole. None of it is on a key's path."""

from dataclasses import asdict
from typing import Any

import numpy as np
from flask import Blueprint

from jgcviz.service.auditing import LARGEST_AUDIT, latest_report, open_audit, start_audit
from jgcviz.service.churn import KEPT_STEPS
from jgcviz.service.mixed_pairs import mixed_pairs
from jgcviz.service.workspace import Workspace
from jgcviz.store.log import Origin
from jgcviz.web.routes import fields
from jgcviz.web.stage import Stage


def register(api: Blueprint, stage: Stage) -> None:
    @api.get("/insights")
    def insights(uid: str) -> dict[str, Any]:
        scene = stage.scene_for(uid)
        snapshot, reviewer, churn = scene.workspace.model.snapshot(), scene.reviewer, scene.churn
        was_checking = reviewer.worker.status.busy  # it may finish just after its list is read
        doubts = reviewer.doubts(snapshot) if snapshot else []
        return {
            "pairs": [asdict(pair) for pair in mixed_pairs(snapshot)] if snapshot else [],
            "review": [asdict(doubt) for doubt in doubts],
            "checking": was_checking or reviewer.worker.status.busy,
            "checkFailure": reviewer.worker.status.failure,
            "steps": [asdict(step) for step in churn.steps()],
            "mostSteps": KEPT_STEPS,
            "flat": churn.is_flat(),
        }

    @api.get("/audit")
    def audit(uid: str) -> dict[str, Any]:
        return _audit(stage.scene_for(uid).workspace)

    @api.post("/audit")
    def start(uid: str) -> dict[str, Any]:
        workspace, asked = stage.scene_for(uid).workspace, fields.body()
        origin = Origin(fields.author(asked))
        start_audit(workspace, fields.field(asked, "size", int), origin, np.random.default_rng())
        return _audit(workspace)


def _audit(workspace: Workspace) -> dict[str, Any]:
    """Of an open audit it tells no score so far, which would tempt people to stop."""
    book = workspace.book
    with book.lock:
        audit, revision = open_audit(book), book.labels.revision
    report = None if audit else latest_report(book, workspace.model.snapshot())
    return {
        "revision": revision,
        "largest": LARGEST_AUDIT,
        "open": audit and {"id": audit.start.id, "rows": audit.rows, "done": list(audit.answers)},
        "report": report
        and {
            "span": report.finding.span(),
            "sentence": report.finding.sentence(),
            "grounds": report.grounds(),
        },
    }
