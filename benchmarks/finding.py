"""Search and class names on real texts, and the speed of a search at 100,000.

python -m benchmarks.finding --data FOLDER [names] [speed]
"""

import argparse
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from timeit import timeit

import numpy as np
import pandas as pd
import pyarrow as pa
from playwright.sync_api import sync_playwright

from benchmarks.report import print_table
from jgcviz import Project
from jgcviz.core.workspace import Workspace
from jgcviz.schema import Dataset
from tests.browser.driving import Server, User, launch

SETS, COUNTS = ("banking", "news", "subjectivity", "questions"), (0, 10, 25, 50, 100)
SHOW = """async (query) => {
    const {page} = await import("/assets/js/main.js");
    const frame = () => new Promise(requestAnimationFrame);
    const isRead = () => document.querySelector(".lines .line span")?.textContent;
    const start = performance.now();
    page.dispatch("filter", query);
    while (page.state.found?.query !== query || page.state.found.isPartial) await frame();
    do await frame(); while (!isRead());
    const taken = performance.now() - start;
    await new Promise((done) => setTimeout(done, 700));
    return taken;
}"""


def accuracies(project, truth, named):
    """After each count of the queue's answers. ``named`` maps the true classes to their names."""
    found = []
    for name in named.values():
        project.add_class(name)
    for given in range(0, COUNTS[-1] + 1, 5):
        project.wait()
        if given in COUNTS:
            table = project.predictions().set_index("id").query("source != 'human'")
            found.append(f"{(table.label == truth.map(named)[table.index]).mean():.1%}")
        project.label({one: named[truth[one]] for one in project.suggest(5)})
    return found


def names(data, scratch):
    rows = []
    for title in SETS:
        table = pd.read_csv(data / "real-work" / f"{title}.csv")
        truth, classes = table.set_index("id").truth, sorted(set(table.truth))
        for kind, named in ("own", classes), ("numbers", map(str, range(len(classes)))):
            with Project.create(scratch / f"{title}-{kind}", table[["id", "text"]]) as project:
                hits = np.mean(
                    [(truth[project.find(name, limit=20)] == name).mean() for name in classes]
                )
                figures = accuracies(project, truth, dict(zip(classes, named, strict=True)))
            rows.append([title, kind, *figures, f"{hits:.1%}" if kind == "own" else ""])
    print_table(
        "names-and-search",
        ["Set", "Names", *(f"{count} labels" for count in COUNTS), "Search, first 20"],
        rows,
    )


def speed(data, scratch):
    """From Enter to the painted list, beside pandas, which only matches words."""
    few = pd.read_csv(data / "real-work/banking.csv")
    copies = 100_000 // len(few)
    with Project.create(scratch / "few", few[["text"]]) as project:
        views = [view for view in project._workspace.dataset.views if view.encoder]
    # Encoding 100,000 texts would take most of an hour, and a search reads only their vectors.
    rng = np.random.default_rng(0)
    for at, view in enumerate(views):
        values = np.tile(view.values, (copies, 1))
        values += rng.normal(0, 0.01, values.shape).astype(values.dtype)
        views[at] = replace(view, values=values)
    texts = pd.Series([f"{text} #{copy}" for copy in range(copies) for text in few.text])
    fees = pa.array(rng.integers(0, 1000, len(texts)))
    columns = {"columns": {"fee": fees}, "roles": {"fee": "shown"}}
    dataset = Dataset([*map(str, texts.index)], views, texts=list(texts), **columns)
    Workspace.create(scratch / "many", dataset).close()
    words = [name.replace("_", " ") for name in sorted(set(few.truth))]
    asked = {
        "Search": [{"text": text, "like": [], "where": []} for text in words],
        "Filter": [
            {"text": "", "like": [], "where": [{"field": "fee", "low": str(low)}]}
            for low in range(0, 780, 30)
        ],
    }
    server = Server("serve", scratch / "many")
    try:
        with sync_playwright() as playwright:
            user = User(launch(playwright).new_page(), server.url)
            user.page.wait_for_selector("#map[data-positions]", timeout=600_000)
            user.waits_until_settled().page.evaluate(SHOW, asked["Search"].pop())
            times = {name: [user.page.evaluate(SHOW, one) for one in asked[name]] for name in asked}
    finally:
        server.stop()
    match = partial(texts.str.contains, case=False, regex=False)
    times["pandas, words only"] = [1000 * timeit(partial(match, one), number=1) for one in words]
    rows = [
        [name, *(f"{np.percentile(ms, at):.0f}" for at in (50, 95))] for name, ms in times.items()
    ]
    print_table("searching", ["100,000 texts", "Median ms", "95th percentile"], rows)


def main():
    parts = {"names": names, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds real-work/")
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}")
    options = parser.parse_args()
    for name in options.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](options.data, Path(scratch))


if __name__ == "__main__":
    main()
