"""Time the default model on MNIST (pixels and HOG), beside GraphLearning and scikit-learn.

python -m benchmarks.scale --data FOLDER [PART...]
"""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks import scale_steps as steps
from benchmarks.report import print_table
from tests.browser.driving import Server, User, launch

# Milliseconds from each key until the next sample is painted, and until the acknowledgement is.
WATCH = """async () => {
    const {page} = await import("/assets/js/main.js");
    const {until} = await import("/assets/js/effects/requests.js");
    window.timings = [];
    addEventListener("keydown", async ({timeStamp}) => {
        const {acknowledged, shown} = page.state;
        const painted = async (test) => {
            await until(page, test);
            await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            return performance.now() - timeStamp;
        };
        const isNext = (state) => state.shown !== null && state.shown !== shown;
        const isSaved = (state) => isNext(state) && state.acknowledged > acknowledged;
        timings.push(await Promise.all([painted(isNext), painted(isSaved)]));
    }, {capture: true});
}"""


def alone(function, *arguments):
    """In a fresh process, so that its memory and its imports are its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def time_page(files):
    """Keys 0.3 to 1 s apart keep the solver and the map busy all the time."""
    truth = np.load(files / "truth.npy")
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1440, "height": 900})
        server = Server("serve", files / "project")
        try:
            user = User(page, server.url)
            page.locator("#map[data-positions]").wait_for(timeout=120_000)
            user.sees_first_sample().page.evaluate(WATCH)
            for count, pause in enumerate(np.random.default_rng(0).uniform(300, 1000, 60), 1):
                page.wait_for_timeout(pause)
                user.presses(str(truth[user.selection()[0]]))
                page.wait_for_function(f"timings.length >= {count}", polling=250)
            return np.quantile(page.evaluate("timings"), [0.95, 0.5], axis=0).T.tolist()
        finally:
            server.stop()


def measure(data, scratch, size):
    files = scratch / str(size)
    alone(steps.write_features, data, files, size)
    figures = alone(steps.time_project, files) | alone(steps.time_reopening, files)
    return figures | alone(steps.time_peer, files) | {"key": time_page(files)}


def live(data, scratch):
    sizes = [measure(data, scratch, size) for size in (10_000, 70_000)]

    def faster(key):
        return [f"{one[key]:.1f} ms, {one['peer'] / one[key]:.0f} times faster" for one in sizes]

    def cells(template):
        return [template.format(**one, refits=1000 * one["relearn"] / one["peer"]) for one in sizes]

    rows = [
        ["GraphLearning's Laplace refit", *cells("{peer:,.0f} ms")],
        ["Logistic regression's refit and prediction", *cells("{regression:,.1f} ms")],
        ["A bare SQLite commit", *faster("commit")],
        ["`label` of a suggestion, after 1 s", *faster("suggested")],
        ["That, and `predictions()`", *faster("predicted")],
        ["`label` of a sample that was selected 1 s before", *faster("selected")],
        ["`label` of any sample", *faster("any")],
        ["`suggest` after a label", *cells("{suggest:.0f} ms")],
        ["Key to next sample (95th percentile)", *cells("{key[0][1]:.0f} ms ({key[0][0]:.0f})")],
        ["Key to saved and next sample", *cells("{key[1][1]:.0f} ms ({key[1][0]:.0f})")],
        ["Graph learned again after a label", *cells("{relearn:.1f} s, {refits:.1f} refits")],
        ["First start to first label", *cells("{start:.1f} s")],
        ["Reopening in Python", *cells("{reopen:.1f} s")],
        ["Peak memory", *cells("{memory:.2f} GB")],
        ["`label` of a lasso of 5,000", *cells("{lasso:.2f} s")],
        ["Recall of the 10 nearest neighbours", *cells("{recall:.3f}")],
        ["Accuracy at 5 labels a class", *cells("{accuracy:.1%}")],
        ["GraphLearning's, from the same labels", *cells("{peer_accuracy:.1%}")],
        ["Logistic regression's", *cells("{regression_accuracy:.1%}")],
    ]
    print_table("live", ["Measure", "10,000", "70,000"], rows)


def growth(data, scratch):
    cases = {
        "MNIST, 2,000 and 20,000 rows": (steps.write_features, 2000, 20_000),
        "MNIST, 7,000 and 70,000 rows": (steps.write_features, 7000, 70_000),
        "Texts by their words, 2,000 and 20,000": (steps.write_texts, 2000, 20_000),
        "10 and 300 classes, 20,000 rows": (steps.write_classes, 10, 300),
    }
    rows = []
    for number, (title, (write, *sizes)) in enumerate(cases.items()):
        figures = []
        for size in sizes:
            alone(write, data, files := scratch / f"growth-{number}-{size}", size)
            figures.append(alone(steps.time_settling, files))
        pairs = zip(*figures, strict=True)
        rows.append([title, *(f"{a:.2f} s and {b:.2f} s, {b / a:.1f} times" for a, b in pairs)])
    print_table("growth", ["CPU time", "jgcviz, to settle", "GraphLearning's refit"], rows)


def stamina(data, scratch):
    alone(steps.write_features, data, scratch / "stamina", 10_000)
    header = ["Labels, one by one, on 10,000", "Median, ms", "Mean, ms", "Peak memory, GB"]
    print_table("stamina", header, alone(steps.time_many_labels, scratch / "stamina"))


def classes(data, scratch):
    alone(steps.write_faces, data, files := scratch / "feret")
    one = alone(steps.time_project, files) | alone(steps.time_peer, files)
    header = ["GraphLearning, ms", "Logistic regression, ms", "`label`, ms", "Learning again, s"]
    times = [f"{one[key]:.1f}" for key in ("peer", "regression", "any", "relearn")]
    print_table("many-classes-speed", ["Set", *header], [["FERET, 200 classes", *times]])


def tags(_, scratch):
    measures = "`label` of a suggestion", "`suggest`", "`label` of any sample", "Learning again"
    for size in 2000, 20_000:
        both = [
            alone(steps.time_fifty, scratch / f"{size}-{one}", size, one) for one in (False, True)
        ]
        rows = [
            [measure, f"{of_classes:,.1f}", f"{of_tags:,.1f}", f"{of_tags / of_classes:.2f}"]
            for measure, of_classes, of_tags in zip(measures, *both, strict=True)
        ]
        print_table(
            f"fifty-tags-{size}", [f"{size:,} samples, ms", "50 classes", "50 tags", "Ratio"], rows
        )


def search(data, scratch):
    alone(steps.write_features, data, scratch / "search", 24_000)
    header = ["Samples", "Exact search, s", "Approximate, s"]
    print_table("searches", header, alone(steps.time_searches, scratch / "search"))


def main():
    parts = {part.__name__: part for part in (live, classes, tags, stamina, growth, search)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds papers/mnist.npz")
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}")
    options = parser.parse_args()
    for name in options.parts or parts:
        with TemporaryDirectory() as scratch:
            os.environ["JGCVIZ_CACHE"] = f"{scratch}/cache"
            parts[name](options.data, Path(scratch))


if __name__ == "__main__":
    main()
