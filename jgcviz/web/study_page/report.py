"""A study as files: one HTML page that needs no network, and its numbers."""

import zipfile
from html import escape
from io import BytesIO
from typing import Final

import pandas as pd
from plotly.offline import get_plotlyjs

from jgcviz.bundled import bundled_folder
from jgcviz.core.inspection.study.findings import Findings
from jgcviz.web.figures import study_words as words
from jgcviz.web.figures.theme import GRAPH_CONFIG
from jgcviz.web.study_page.figures import board_classes, figures_of
from jgcviz.web.study_page.ids import StudyId

FILES: Final = ("report.html", "summary.csv", "splits.csv", "maps.csv", "comparison.csv")

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)
_SCRIPTS = ("saving.js", "recording.js", "film.js", "report.js")  # as one module, in this order


def files_of(findings: Findings, name: str, *, is_outdated: bool = False) -> dict[str, bytes]:
    return {FILES[0]: report_page(findings, name, is_outdated).encode(), **findings.tables()}


def download_of(findings: Findings, name: str, *, with_tables: bool, is_outdated: bool) -> BytesIO:
    if not with_tables:
        return BytesIO(report_page(findings, name, is_outdated).encode())
    with zipfile.ZipFile(stream := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for file, content in files_of(findings, name, is_outdated=is_outdated).items():
            archive.writestr(file, content)
    stream.seek(0)
    return stream


def report_page(findings: Findings, name: str, is_outdated: bool) -> str:
    assets = bundled_folder("assets")
    style = "".join((assets / file).read_text("utf-8") for file in ("style.css", "study.css"))
    script = "\n".join(
        line
        for file in _SCRIPTS
        for line in (assets / "js/figures" / file).read_text("utf-8").splitlines()
        if not line.startswith("import ")
    )
    facts = [*words.conclusions(findings), words.settings_of(findings), *findings.notes]
    first = "Agreement with today's result" if findings.is_replay else "Accuracy"
    warning = f'<p id="{StudyId.OUTDATED}" class="warning">{words.OUTDATED}</p>' * is_outdated
    return f"""<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(name)}: a jgcviz study</title><link rel="icon" href="data:,">
<style>{style}</style><script>{get_plotlyjs()}</script></head>
<body><main class="study-report">
<div><h1>{escape(name)}: how the classes separate as labels are added</h1>{warning}
{"".join(f"<p>{escape(fact)}</p>" for fact in facts)}
<p class="hint">{escape(words.description(findings))}</p></div>
<div id="study-board" class="{board_classes(findings)}">{_cards(findings)}</div>
{_table(findings, "accuracy", f"{first}, %", 100, 1)}
{_table(findings, "separation", "Class separation", 1, 2)}
</main><script type="module">{script}</script></body></html>"""


def _cards(findings: Findings) -> str:
    figures, cards = figures_of(findings), []
    for name, (title, basis) in words.headings(is_replay=findings.is_replay).items():
        plot = figures[name].to_html(
            config=GRAPH_CONFIG | {"responsive": True},
            include_plotlyjs=False,
            full_html=False,
            div_id=f"study-{name}",
        )
        buttons = "".join(
            f'<button data-save="study-{name}" data-name="study-{name}" data-format="{kind}">'
            f"{kind.upper()}</button>"
            for kind in ("png", "svg")
        )
        height = figures[name].layout.meta.get("height")
        size = f' style="height: {height}px"' if height else ""
        controls = '<div class="bar film-controls"></div>' * (name == "film")
        cards.append(
            f'<section class="card study-{name}"><div><div class="bar"><h2 class="grow">{title}'
            f'</h2><div class="saveable">{buttons}</div></div><p class="hint">{basis}</p></div>'
            f'<div class="plot"{size}>{plot}</div>{controls}</section>'
        )
    return "".join(cards)


def _table(findings: Findings, measure: str, title: str, scale: int, digits: int) -> str:
    def cell(mean: float, spread: float) -> str:
        parts = (f"{value * scale:.{digits}f}" for value in (mean, spread) if pd.notna(value))
        return f"<td>{' ± '.join(parts)}</td>"

    rows = []
    for _, curve in findings.summary().groupby(["model", "strategy"], sort=False):
        name = f"{curve['model'].iloc[0]}: {words.STRATEGIES[curve['strategy'].iloc[0]].lower()}"
        cells = "".join(map(cell, curve[f"{measure}_mean"], curve[f"{measure}_std"]))
        rows.append(f"<tr><td>{escape(name)}</td>{cells}</tr>")
    head = "".join(
        f"<th>{words.count_name(findings, panel.count)}</th>" for panel in findings.panels
    )
    return (
        f'<section class="card"><h2>{title}</h2><table>'
        f"<tr><th>Mean ± standard deviation</th>{head}</tr>{''.join(rows)}</table></section>"
    )
