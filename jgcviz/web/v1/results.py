"""The routes of predictions, audits and exports."""

from typing import Any

from flask import Response
from flask_openapi import APIBlueprint

from jgcviz.core.exports.exporting import Contents
from jgcviz.core.quality.report import Report
from jgcviz.core.search.query import Query
from jgcviz.web.downloads import export_response
from jgcviz.web.v1 import answers, questions
from jgcviz.web.v1.incoming import predicted
from jgcviz.web.v1.lookup import PROJECT, Lookup
from jgcviz.web.v1.questions import InProject

_FILE = {
    "content": {"*/*": {"schema": {"type": "string", "format": "binary"}}},
    "headers": {
        "Jgcviz-Notes": {
            "description": "Any warnings and the audit's statement, percent-encoded.",
            "schema": {"type": "string"},
        }
    },
}


def add_result_routes(api: APIBlueprint, lookup: Lookup) -> None:
    @api.get(f"{PROJECT}/predictions", responses={200: answers.PredictionPage})
    def list_predictions(path: InProject, query: questions.PredictionsWanted) -> dict[str, Any]:
        """Each sample's label: a person's, or else the model's."""
        project, rows = lookup.project(path), lookup.service(path).programs.rows_of(query.id)
        if query.wait:
            project.wait()
        table = project.predictions(probabilities=query.probabilities)
        table = table.iloc[rows] if rows else table
        table = table[table["source"] == query.source] if query.source else table
        places, page = answers.paged(range(len(table)), query)
        items = [answers.Prediction(**one) for one in answers.prediction_fields(table.iloc[places])]
        return answers.PredictionPage(items=items, **page).model_dump()

    @api.post(f"{PROJECT}/predictions", responses={200: answers.UnseenPredictions})
    def predict(path: InProject, body: questions.UnseenSamples) -> dict[str, Any]:
        """Predict unseen samples, which are not added."""
        return predicted(lookup.service(path).programs.predictor(), body)

    @api.post(f"{PROJECT}/audit", responses={201: answers.ToLabel})
    def start_audit(path: InProject, body: questions.NewAudit) -> tuple[dict[str, Any], int]:
        """Start an audit. Label its samples without looking at their predictions."""
        ids = lookup.project(path).start_audit(body.size, seed=body.seed)
        return answers.ToLabel(items=lookup.samples(path, ids)).model_dump(), 201

    @api.get(f"{PROJECT}/audit", responses={200: answers.Audit})
    def get_audit(path: InProject) -> dict[str, Any]:
        """What an open audit waits for, or else what the audits say."""
        project = lookup.project(path)
        waiting, report = lookup.service(path).programs.audit()
        return answers.Audit(
            waiting=lookup.samples(path, waiting),
            report=_report(report) if report else None,
            hunt=str(hunt) if (hunt := project.hunt) and hunt.recall else None,
        ).model_dump()

    @api.post(f"{PROJECT}/target", responses={200: answers.ToLabel})
    def reach_target(path: InProject, body: questions.Target) -> dict[str, Any]:
        """The samples to label next for a target. Ask again until none is left."""
        ids = lookup.project(path).to_reach(**body.model_dump())
        return answers.ToLabel(items=lookup.samples(path, ids)).model_dump()

    @api.get(f"{PROJECT}/export", responses={200: _FILE})
    def export(path: InProject, query: questions.ExportWanted) -> Response:
        """The labels as a file. The format jgcviz is a classifier, and html a report."""
        contents = Contents(**query.model_dump(exclude={"format"}))
        return export_response(lookup.service(path), "", query.format, Query(), contents)


def _report(report: Report) -> answers.AuditReport:
    figures = report.classes if report.audits else None
    classes = {} if figures is None else zip(figures.index, answers.records(figures), strict=True)
    return answers.AuditReport(
        statement=str(report),
        accuracy=[*report.accuracy] if report.audits else None,
        reached=report.proof is not None,
        classes=dict(classes),
    )
