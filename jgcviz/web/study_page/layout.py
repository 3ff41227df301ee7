"""The Study page: its settings in one bar, above the figures."""

from typing import Any

from dash import dcc, html

from jgcviz.core.inspection.facts import ProjectFacts
from jgcviz.core.inspection.study.cohort import NOT_FOR_TAGS
from jgcviz.core.inspection.study.plan import MODEL_TITLES, Plan
from jgcviz.web.figures.study_words import OUTDATED, headings
from jgcviz.web.figures.theme import GRAPH_CONFIG, figure
from jgcviz.web.study_page.ids import StudyId
from jgcviz.web.widgets import button, saveable

_SIMULATION = (
    "See how few labels this data needs",
    "The study hides the ground truth and hands it out a few labels at a time: at random, at the "
    "borders, and as the queue asks. Your own labels are neither used nor changed.",
)
_REPLAY = (
    "See what your labels did",
    "This data has no ground truth to simulate against. The replay learns again from your labels "
    "in the order in which they were given, and changes none of them.",
)


def layout(facts: ProjectFacts, plan: Plan) -> list[Any]:
    is_replay = not facts["truth"]
    title, text = _REPLAY if is_replay else _SIMULATION
    if facts["tags"]:
        title, text = "No study of tags", NOT_FOR_TAGS
    cards = [_card(name, *words) for name, words in headings(is_replay=is_replay).items()]
    board = [_heading(facts["uid"]), *cards, html.P(id=StudyId.DESCRIPTION, className="hint")]
    return [
        _bar(plan, is_replay=is_replay, hidden=facts["tags"]),
        html.Div(board, id=StudyId.BOARD, hidden=True),
        html.Section([html.H2(title), html.P(text)], className="card study-invitation"),
        dcc.Interval(id=StudyId.POLL, interval=700, disabled=True),
        dcc.Store(id=StudyId.STAMP),
    ]


def _heading(uid: str) -> html.Section:
    links = [
        html.A(text, href=f"api/{uid}/study?format={format}", download="", className="button")
        for text, format in (("Save the report", "html"), ("Save it with its tables", "zip"))
    ]
    outdated = html.P(
        f"{OUTDATED} Run it again.",
        id=StudyId.OUTDATED,
        className="warning",
        hidden=True,
    )
    facts = html.Div(id=StudyId.FACTS, className="grow")
    return html.Section(
        [outdated, html.Div([facts, *links], className="bar")], className="card study-heading"
    )


def _bar(plan: Plan, *, is_replay: bool, hidden: bool) -> html.Section:
    def field(name: str, field_id: StudyId, value: object, **more: Any) -> html.Label:
        return html.Label([name, dcc.Input(id=field_id, value=str(value), type="text", **more)])

    models = dcc.Dropdown(
        MODEL_TITLES,
        [choice.name for choice in plan.models],
        id=StudyId.MODELS,
        multi=True,
        searchable=False,
        clearable=False,
    )
    settings = [
        html.Label("Models", htmlFor=StudyId.MODELS),
        models,
        field("Labels a class", StudyId.COUNTS, ", ".join(map(str, plan.counts))),
        field("Splits", StudyId.SPLITS, plan.splits),
        field("First classes", StudyId.FIRST_CLASSES, plan.first_classes or "", placeholder="all"),
        dcc.Checklist(
            {"on": "Compare with logistic regression"}, ["on"] * plan.compares, id=StudyId.COMPARE
        ),
    ]
    return html.Section(
        [
            html.Div(settings, className="bar study-settings", hidden=is_replay),
            _mapped(plan),
            button(
                "Replay my labels" if is_replay else "Run the study",
                id=StudyId.RUN,
                className="primary",
            ),
            button("Cancel", id=StudyId.CANCEL, hidden=True),
            html.Div(id=StudyId.STATUS, className="bar grow", role="status"),
        ],
        className="card study-bar",
        hidden=hidden,
    )


def _mapped(plan: Plan) -> html.Div:
    choice = dcc.Dropdown(
        {"projection": "Projection", "scores": "Labels F"},
        "projection" if plan.maps_projection else "scores",
        id=StudyId.MAPPED,
        searchable=False,
        clearable=False,
    )
    label = html.Label("Maps", htmlFor=StudyId.MAPPED)
    return html.Div([label, choice], className="bar study-settings study-space")


def _card(name: str, title: str, basis: str) -> html.Section:
    graph_id = StudyId[name.upper()]
    heading = [html.H2(title, className="grow"), saveable(graph_id, f"study-{name}", title)]
    graph = dcc.Graph(id=graph_id, figure=figure(), config=GRAPH_CONFIG, responsive=True)
    parts = [
        html.Div([html.Div(heading, className="bar"), html.P(basis, className="hint")]),
        html.Div(graph, id=f"{graph_id}-frame", className="plot"),
        html.Div(className="bar film-controls") if name == "film" else None,
    ]
    return html.Section(parts, className=f"card study-{name}")
