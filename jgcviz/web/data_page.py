"""The frame of the page that says how the data was read, and takes in other data."""

from dash import html


def layout() -> list[html.Div]:
    def card(title: str, name: str) -> html.Section:
        return html.Section([html.H2(title), html.Div(id=name)], className="card")

    choices = [
        card("Your own data", "drop-zone"),
        card("Resume a project", "project-list"),
        card("Try a demo", "demo-list"),
    ]
    return [
        html.Div(html.Section(id="data-summary", className="card"), className="column"),
        html.Div(choices, className="column"),
    ]
