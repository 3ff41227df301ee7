"""The ids that Dash callbacks use. The scripts in ``assets/js`` find theirs by name."""

from enum import StrEnum


class Id(StrEnum):
    PROJECT = "project"
    AUTHOR = "author"  # the name that the person has given, as ``{"name": ...}``
    PAGE = "page"  # the name of the page that is shown
    FIT = "fit"  # set by the page whenever a newly learned graph takes over
    READY = "ready"  # set by the page once Plotly is needed
    GRAPH_SHOW = "graph-show"
    GRAPH_CLASSES = "graph-classes"
    GRAPH_SAMPLE = "graph-sample"
    GRAPH_PANELS = "graph-panels"
    GRAPH_ROUND = "graph-round"
    GRAPH_HEATMAPS = "graph-heatmaps"
    GRAPH_OBJECTIVE = "graph-objective"
    GRAPH_OBJECTIVE_NOTE = "graph-objective-note"
    GRAPH_FIGURES = "graph-figures"
    GRAPH_NOTE = "graph-note"
    GRAPH_CHANGES = "graph-changes"
    SELECTION = "selection"  # set by the page while the Graph page is shown
    FOCUS = "focus"  # likewise: a list of the first selected row, also if chosen on the heatmaps
