"""Next week's samples: how right they are, which are flagged, and how soon they are predicted.

python -m benchmarks.living_on --data FOLDER [accuracy] [speed] [waiting] [memory]
"""

import argparse
import itertools
import sqlite3
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from timeit import timeit

import numpy as np
import pandas as pd
import psutil
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.report import print_table
from jgcviz import Classifier, Project
from jgcviz.web.app import create_app


def labeled(folder, table, answers=200):
    project = Project.create(folder, table[["id", "text"]])
    truth = table.set_index("id").truth
    for _ in range(answers // 10):
        project.label(dict(truth[project.suggest(10)]))
    project.wait()
    return project


def accuracy(data, scratch):
    table = pd.read_csv(data / "real-work/banking.csv")
    table["truth"] = table.truth.factorize()[0].astype(str)  # or the names would help
    first, later = table[:1500], table[1500:]
    new = later[["id", "text"]]
    with labeled(scratch / "all", first) as project:
        project.classifier().save(scratch / "saved.jgcviz")
        found = {"predict": project.predict(new).label}
        found["The saved classifier"] = Classifier.load(scratch / "saved.jgcviz").predict(new)
        project.add(new)
        found["add, at once"] = project.predictions().label[1500:]
        project.wait()
        found["add, in the graph"] = project.predictions().label[1500:]
    right = {name: np.mean(np.array(one) == later.truth.array) for name, one in found.items()}
    print_table(
        "next-week", ["By", "Right"], [[name, f"{share:.1%}"] for name, share in right.items()]
    )
    rows = []
    for intent in "0", "5", "10", "15", "20":
        is_new = table.truth == intent
        batch = table[is_new | (table.index >= 1500)]
        with labeled(scratch / intent, first[~is_new[:1500]]) as project:
            flags = project.predict(batch[["id", "text"]]).unfamiliar.set_axis(batch.index)
            project.add(batch[["id", "text"]])
            asked = table.set_index("id").truth[project.suggest(10)] == intent
        shares = flags.groupby(is_new).mean()
        rows.append([intent, f"{shares[True]:.0%}", f"{shares[False]:.0%}", asked.sum()])
    print_table(
        "unfamiliar",
        ["Withheld intent", "Flagged", "Others flagged", "Of the first 10 asked"],
        rows,
    )


def speed(data, scratch):
    """Each row blends the vectors of three tickets, two of them of its intent."""
    few = np.load(data / "real-work/banking.npy")
    truth = pd.read_csv(data / "real-work/banking.csv").truth.to_numpy()
    rng = np.random.default_rng(0)
    picks = rng.integers(len(few), size=73_000)
    alike = [rng.choice(np.flatnonzero(truth == truth[pick])) for pick in picks]
    rows = (few[picks] + few[alike] + few[rng.permutation(picks)] / 2).astype(np.float32)
    labels = {str(row): truth[picks[row]] for row in range(200)}
    times = []
    with Project.create(scratch / "many", rows[:70_000], labels=labels) as project:
        for end in 71_000, 72_000, 73_000:
            project.wait()
            began = time.perf_counter()
            project.add(rows[end - 1000 : end])
            assert project.predictions().label[-1000:].notna().all()
            predicted = time.perf_counter()
            project.wait()
            joined = time.perf_counter()
            LogisticRegression().fit(rows[:200], truth[picks[:200]]).predict_proba(rows[:end])
            times.append([predicted - began, joined - began, time.perf_counter() - joined])
    names = "Predicted", "In the graph", "Logistic regression, all rows"
    columns = zip(names, np.array(times).T, strict=True)
    print_table(
        "adding",
        ["1,000 more", "Median s", "Worst s"],
        [[n, f"{np.median(s):.2f}", f"{s.max():.2f}"] for n, s in columns],
    )


def _vectors(data, count):
    few, rng = np.load(data / "real-work/banking.npy"), np.random.default_rng(0)
    return sum(few[rng.integers(len(few), size=count)] for _ in range(3)).astype(np.float32)


def waiting(data, scratch):
    """How long a page waits for a label's acknowledgement while 30,000 rows are added."""
    rows, numbers = _vectors(data, 40_000), itertools.count(1)
    plain = sqlite3.connect(scratch / "plain.sqlite", isolation_level=None)
    plain.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (a)")
    with Project.create(scratch / "work", rows[:10_000], labels={"0": "a", "1": "b"}) as project:
        project.wait()
        http = create_app(project).server.test_client()
        address = f"/api/{http.get('/data/facts').json['uid']}/actions"

        def label():
            number = next(numbers)
            action = {"kind": "label", "client": "page", "seq": number}
            action["groups"] = [{"name": "ab"[number % 2], "rows": [number + 1]}]
            assert (
                "refused" not in http.post(address, json={"actions": [action]}).json["results"][0]
            )

        steps = {"jgcviz": label, "SQLite alone": lambda: plain.execute("INSERT INTO t VALUES (1)")}
        times = {name: [] for name in steps}
        with ThreadPoolExecutor(1) as pool:
            adding = pool.submit(project.add, rows[10_000:])
            while not adding.done():
                for name, step in steps.items():
                    times[name].append(1000 * timeit(step, number=1))
                    time.sleep(0.05)
            adding.result()
    print_table(
        "labels-while-adding",
        [f"{len(times['jgcviz'])} labels", "Median ms", "Worst ms"],
        [[name, f"{np.median(ms):.0f}", f"{max(ms):.0f}"] for name, ms in times.items()],
    )


def memory(data, scratch):
    """The process's growth by 60 additions of 10 tickets to 1,400, read by their words."""
    table, process = pd.read_csv(data / "real-work/banking.csv"), psutil.Process()
    texts, first = table[["id", "text"]], table[:100]

    def growth(add):
        """The median after the last 20, as the allocator returns freed memory only at times."""
        sizes = [process.memory_info().rss]
        for end in range(1410, 2001, 10):
            add(end)
            sizes.append(process.memory_info().rss)
        return f"{(np.median(sizes[-20:]) - sizes[0]) / 1e6:.0f}"

    def refit(end):
        words = TfidfVectorizer().fit_transform(texts.text[:end])
        LogisticRegression().fit(words[:100], first.truth).predict(words)

    refit(1400)
    grown = [["Tf-idf and logistic regression", growth(refit)]]
    labels = dict(zip(first.id, first.truth, strict=True))
    with Project.create(scratch / "work", texts[:1400], labels=labels, encoders="none") as project:

        def add(end):
            project.add(texts[end - 10 : end])
            project.wait()

        project.wait()
        grown.append(["jgcviz", growth(add)])
    print_table("memory-of-additions", ["", "Grown by, MB"], grown)


def main():
    parts = {"accuracy": accuracy, "speed": speed, "waiting": waiting, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds real-work/")
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}")
    options = parser.parse_args()
    for name in options.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](options.data, Path(scratch))


if __name__ == "__main__":
    main()
