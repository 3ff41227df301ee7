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

PRESSES = 20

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
    began = time.perf_counter()
    model = LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.9, max_iter=200)
    scores = model.fit(features, labels).label_distributions_
    refitted = time.perf_counter()
    TSNE(random_state=0).fit(scores)
    return 1000 * (refitted - began), 1000 * (time.perf_counter() - began)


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
            ["Key to recoloured map", spread(colours), f"{peer_colours:,.0f} ms"],
            ["Key to moved map", spread(moves), f"{peer_moves:,.0f} ms"],
            ["First start to usable page", f"{starts[0]:.1f} s", ""],
            ["Second start", f"{starts[1]:.1f} s", ""],
        ],
    )


if __name__ == "__main__":
    main()
