"""A project of a million rows from end to end, beside pandas and logistic regression.

python -m benchmarks.project_million
"""

import argparse
import os
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.predict_million import draw
from benchmarks.report import print_table
from benchmarks.scale import alone
from benchmarks.scale_steps import peak_gigabytes
from jgcviz import Project

FEATURES, LABELS, ADDED, AUDITED, GROUP = 64, 100, 10_000, 200, 100_000


def write(path, start, count):
    def group(first):
        table = draw(first, min(GROUP, start + count - first), FEATURES)
        return table.append_column(
            "note", pa.array(f"order {first + at}" for at in range(len(table)))
        )

    groups = map(group, range(start, start + count, GROUP))
    with pq.ParquetWriter(path, (first := next(groups)).schema) as writer:
        writer.write_table(first)
        for table in groups:
            writer.write_table(table)


def answers(ids):
    return {sample: sample[-1] for sample in ids}  # row i has the class i % 10


def whole_job(folder):
    rows = []

    @contextmanager
    def step(title):
        began = time.perf_counter()
        yield
        rows.append([title, f"{time.perf_counter() - began:.1f} s", f"{peak_gigabytes():.1f} GB"])
        print(*rows[-1], flush=True)

    with step("Create"):
        project = Project.create(folder / "work", folder / "rows.parquet", roles={"note": "shown"})
    with project:
        with step("The first suggestion"):
            project.suggest()
        with step(f"{LABELS} suggestions and labels, one by one"):
            for _ in range(LABELS):
                project.label(answers(project.suggest()))
        with step("Settle, and predict every row"):
            project.wait()
            project.predictions()
        with step("Search by words"):
            [found] = project.find("order 123456")
        with step("Filter by class and probability"):
            project.find(where={"label": "3", "probability": (0, 0.9)})
        with step(f"Add {ADDED:,}"):
            project.add(folder / "more.parquet")
        with step("Learn the graph with them"):
            project.wait()
        with step(f"Audit {AUDITED}, and report"):
            project.label(answers(project.start_audit(AUDITED, seed=0)))
            report = str(project.report())
        with step("Export as CSV"):
            project.export(folder / "labels.csv")
        with step("Export with all columns, as Parquet"):
            project.export(folder / "labels.parquet", columns=True)
    table = pd.read_csv(folder / "labels.csv", dtype=str)
    print(f"{found} was found. {report}")
    return rows, f"Of the exported labels, {(table.label == table.id.str[-1]).mean():.1%} are right"


def peer_job(folder):
    from sklearn.linear_model import LogisticRegression

    began, table = time.perf_counter(), pd.read_parquet(folder / "rows.parquet")
    points, truth = table.filter(regex=r"^f\d").to_numpy(), table.id.str[-1].to_numpy()
    known = slice(LABELS + AUDITED)
    labels = LogisticRegression(max_iter=1000).fit(points[known], truth[known]).predict(points)
    pd.DataFrame({"id": table.id, "label": labels}).to_csv(folder / "peer.csv", index=False)
    figures = f"{time.perf_counter() - began:.1f} s", f"{peak_gigabytes():.1f} GB"
    return [f"pandas and logistic regression: {(labels == truth).mean():.1%} right", *figures]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    count = parser.parse_args().rows
    with TemporaryDirectory() as scratch:
        os.environ["JGCVIZ_CACHE"], folder = f"{scratch}/cache", Path(scratch)
        write(folder / "rows.parquet", 0, count)
        write(folder / "more.parquet", count, ADDED)
        rows, outcome = alone(whole_job, folder)
        rows += [[outcome, "", ""], alone(peer_job, folder)]
        print_table("project-million", ["Step", "Time", "Peak memory so far"], rows)


if __name__ == "__main__":
    main()
