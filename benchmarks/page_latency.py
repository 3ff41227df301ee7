"""Time the page on the digits demo, in a real browser, beside a plain refit and redraw.

python -m benchmarks.page_latency
"""

import tempfile
import time

import numpy as np
from openTSNE import TSNE
from playwright.sync_api import sync_playwright
from sklearn.preprocessing import scale
from sklearn.semi_supervised import LabelSpreading

from benchmarks.report import print_table
from jgcviz.datasets.demos import read_demo
from tests.browser.driving import Server, User, launch

PRESSES, PEER_RUNS = 20, 5

# Milliseconds from the next key until the map has been painted with new colours, and has moved.
WATCH = """() => {
    const map = document.getElementById("map"), before = {...map.dataset};
    window.timing = {};
    addEventListener("keydown", ({timeStamp}) => {
        const observer = new MutationObserver(() => {
            for (const name of ["revision", "positions"]) {
                if (map.dataset[name] === before[name]) continue;
                setTimeout(() => (timing[name] ??= performance.now() - timeStamp));
            }
            if (map.dataset.positions !== before.positions) observer.disconnect();
        });
        observer.observe(map, {attributes: true});
    }, {once: true, capture: true});
}"""


def start(browser, folder):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    began = time.perf_counter()
    server = Server("demo", cwd=folder, env={"JGCVIZ_CACHE": f"{folder}/cache"})
    user = User(page, server.url).sees_first_sample()
    return server, user, time.perf_counter() - began


def time_keys(user, truth):
    timings = []
    for _ in range(PRESSES):
        user.waits_until_settled().page.wait_for_timeout(1000)  # the user looks at the sample
        user.page.evaluate(WATCH)
        user.presses(truth[user.selection()[0]])
        timings.append(user.page.wait_for_function("timing.positions && timing", polling=250))
        timings[-1] = timings[-1].json_value()
    return [np.array([timing[name] for timing in timings]) for name in ("revision", "positions")]


def time_peer(demo):
    features = scale(np.hstack([view.values for view in demo.views]).astype(float))
    labels = np.array([int(label or -1) for label in demo.labels])
    model, times = LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.9, max_iter=200), []
    for row in np.flatnonzero(labels < 0)[: 1 + PEER_RUNS]:
        labels[row], began = int(demo.truth[row]), time.perf_counter()
        scores = model.fit(features, labels).label_distributions_
        refitted = time.perf_counter()
        TSNE(random_state=0).fit(scores)
        times.append([refitted - began, time.perf_counter() - began])
    return 1000 * np.array(times[1:]).T  # the first run warms it up


def main():
    demo = read_demo("digits")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser, starts = launch(playwright), []
        for first in True, False:
            server, user, seconds = start(browser, folder)
            try:
                starts.append(seconds)
                if first:
                    colours, moves = time_keys(user, demo.truth)
            finally:
                user.page.close()
                server.stop()
    peer_colours, peer_moves = time_peer(demo)

    def spread(times):
        return f"{np.median(times):,.0f} ms ({times.max():,.0f} ms)"

    print_table(
        "page",
        ["Measure", "jgcviz: median (worst)", "LabelSpreading, then openTSNE"],
        [
            ["Key to recoloured map", spread(colours), spread(peer_colours)],
            ["Key to moved map", spread(moves), spread(peer_moves)],
            ["First start to usable page", f"{starts[0]:.1f} s", ""],
            ["Second start", f"{starts[1]:.1f} s", ""],
        ],
    )


if __name__ == "__main__":
    main()
