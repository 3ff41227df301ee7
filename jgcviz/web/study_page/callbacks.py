"""Start, cancel and follow a study, and draw what it found."""

from typing import Any

from dash import Dash, Input, Output, State, ctx, html, no_update
from dash.exceptions import PreventUpdate

from jgcviz.core.inspection.study.keeper import StudyState
from jgcviz.core.inspection.study.plan import parse_counts
from jgcviz.errors import InputError
from jgcviz.web.figures.study_words import conclusions, description, settings_of
from jgcviz.web.ids import Id
from jgcviz.web.library import Library
from jgcviz.web.requests import person_of
from jgcviz.web.study_page.figures import board_classes, figures_of
from jgcviz.web.study_page.ids import StudyId


def register(app: Dash, library: Library) -> None:
    _register_steering(app, library)
    _register_drawing(app, library)


def _register_steering(app: Dash, library: Library) -> None:
    @app.callback(
        output={
            "status": Output(StudyId.STATUS, "children"),
            "idle": Output(StudyId.CANCEL, "hidden"),
            "busy": Output(StudyId.RUN, "hidden"),
            "asleep": Output(StudyId.POLL, "disabled"),
            "stamp": Output(StudyId.STAMP, "data"),
            "current": Output(StudyId.OUTDATED, "hidden"),
        },
        inputs={
            "_": [
                Input(StudyId.RUN, "n_clicks"),
                Input(StudyId.CANCEL, "n_clicks"),
                Input(StudyId.POLL, "n_intervals"),
                Input(Id.FIT, "data"),
            ],
            "page": Input(Id.PAGE, "data"),
            "uid": State(Id.PROJECT, "data"),
            "shown": State(StudyId.STAMP, "data"),
            "form": {
                "models": State(StudyId.MODELS, "value"),
                "counts": State(StudyId.COUNTS, "value"),
                "mapped": State(StudyId.MAPPED, "value"),
                "compares": State(StudyId.COMPARE, "value"),
                "splits": State(StudyId.SPLITS, "value"),
                "first_classes": State(StudyId.FIRST_CLASSES, "value"),
            },
        },
    )
    def steer(
        _: list[int], page: str, uid: str, shown: str | None, form: dict[str, Any]
    ) -> dict[str, Any]:
        if page != "study":
            outputs = "status", "idle", "busy", "stamp", "current"
            return dict.fromkeys(outputs, no_update) | {"asleep": True}
        keeper, refusal = library.project(uid).studies, None
        causes = ctx.triggered_prop_ids.values()
        if StudyId.CANCEL in causes:
            keeper.cancel()
        elif StudyId.RUN in causes:
            try:
                keeper.start(form["models"] or [], **_settings(form))
            except InputError as error:
                refusal = str(error)
        state = keeper.state()
        return {
            "status": _status(state, refusal),
            "idle": not state.status.busy,
            "busy": state.status.busy,
            "asleep": not state.status.busy,
            "stamp": no_update if state.stamp == shown else state.stamp,
            "current": not state.is_outdated,
        }


def _register_drawing(app: Dash, library: Library) -> None:
    names = "maps", "film", "accuracy", "separation", "saving"

    @app.callback(
        output={name: Output(StudyId[name.upper()], "figure") for name in names}
        | {
            "frame": Output(StudyId.MAPS_FRAME, "style"),
            "facts": Output(StudyId.FACTS, "children"),
            "description": Output(StudyId.DESCRIPTION, "children"),
            "traits": Output(StudyId.BOARD, "className"),
            "hidden": Output(StudyId.BOARD, "hidden"),
        },
        inputs={
            "stamp": Input(StudyId.STAMP, "data"),
            "author": Input(Id.AUTHOR, "data"),
            "uid": State(Id.PROJECT, "data"),
        },
        prevent_initial_call=True,
    )
    def draw(stamp: str | None, author: dict[str, Any] | None, uid: str) -> dict[str, Any]:
        findings = library.project(uid).study_findings(person_of(author)) if stamp else None
        if findings is None:
            raise PreventUpdate
        figures = figures_of(findings)
        facts = [html.P(text, className="conclusion") for text in conclusions(findings)]
        facts += [html.P(settings_of(findings)), *map(html.P, findings.notes)]
        return figures | {
            "frame": {"height": figures["maps"].layout.meta["height"]},
            "facts": facts,
            "description": description(findings),
            "traits": board_classes(findings),
            "hidden": False,
        }

    app.clientside_callback(  # effects/dash.js listens
        "(figure) => void dispatchEvent(new CustomEvent('film', {detail: figure.layout.meta}))",
        Input(StudyId.FILM, "figure"),
        prevent_initial_call=True,
    )


def _settings(form: dict[str, Any]) -> dict[str, Any]:
    return {
        "counts": parse_counts(form["counts"] or ""),
        "splits": _number(form["splits"], "Splits") or 0,
        "first_classes": _number(form["first_classes"], "First classes"),
        "compares": bool(form["compares"]),
        "maps_projection": form["mapped"] == "projection",
    }


def _number(text: str | None, name: str) -> int | None:
    text = (text or "").strip()
    if text and (not text.isdecimal() or len(text) > 9):
        raise InputError(f"{name} must be a whole number, not {text[:30]!r}.")
    return int(text) if text else None


def _status(state: StudyState, refusal: str | None) -> list[Any]:
    status = state.status
    if status.busy and not refusal:
        bar = html.Progress(value=f"{status.share:.3f}", max="1")
        return [bar, html.Span(status.step, className="hint")]
    if failure := refusal or status.failure:
        return [html.Span(failure, className="study-failure")]
    earlier = " The figures are those of the study before." if state.stamp else ""
    return [html.Span(f"Cancelled.{earlier}")] if state.was_cancelled else []
