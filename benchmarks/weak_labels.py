"""How good the labels are when every row comes with a guess, after 0 to 200 answers.

python -m benchmarks.weak_labels --data FOLDER peers|bad-sources|calls [SET...]
"""

import json

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize

from benchmarks import by_set
from benchmarks.projects import scratch_project
from benchmarks.real_work_protocol import calibration_error
from benchmarks.report import series
from benchmarks.weak_peers import BATCH, MARKS, Peers
from tests.llm_server import LlmServer

CALLS, BAD_ANSWERS = 300, 50


def read(path):
    return pd.read_csv(path, dtype={"id": str, "truth": str, "guess": str}, keep_default_na=False)


def loss(truth, labels):
    return 100 * (1 - f1_score(truth, labels, labels=np.unique(truth), average="macro"))


def work(project, table, marks):
    """Yields the project's table at each mark."""
    truth, given = dict(zip(table.id, table.truth, strict=True)), 0
    for mark in marks:
        while given < mark:
            asked = project.suggest(min(BATCH, mark - given))
            project.label({one: truth[one] for one in asked})
            given += len(asked)
        project.wait()
        yield project.predictions().fillna({"label": ""})


def with_classes(project, table):
    for name in sorted({*table.truth} - {*project.classes}):
        project.add_class(name)
    return project


def beside_peers(table):
    """The peers run on MiniLM's vectors, and on all features as jgcviz has prepared them."""
    column = "guess:confidence" if "confidence" in table else "guess"
    with scratch_project(table.drop(columns="truth"), weak_labels=column) as project:
        tables = list(work(project, table, MARKS))
        estimate, snapshot = (
            project.weak_sources().right.iloc[0],
            project._workspace.model.settled(),
        )
    ours, last = [loss(table.truth, one.label) for one in tables], tables[-1]
    names, truth = np.unique(table.truth, return_inverse=True)
    guesses = pd.Index(names).get_indexer(table.guess)
    confidence = table.confidence.to_numpy(float) if "confidence" in table else np.ones(len(table))
    first_encoder, curves = next(one for one in snapshot.dataset.views if one.encoder), []
    for points in first_encoder.values, snapshot.geometry.points:
        peers = Peers(normalize(points), guesses, confidence, truth)
        curves += peers.curves(lambda labels: loss(truth, labels)).items()
    name, best = min(curves, key=lambda curve: np.mean(curve[1]))
    is_open, is_right = last.source == "model", last.label == table.truth
    return {
        "Source right": f"{np.mean(guesses == truth):.0%}",
        "By estimate": f"{estimate:.0%}",
        "jgcviz": series(ours),
        "Best peer": name,
        "Its losses": series(best),
        "Calibration": f"{calibration_error(last.confidence[is_open], is_right[is_open]):.2f}",
        "Ratio": round(np.mean(ours) / np.mean(best), 2),
    }


def with_bad_sources(table):
    """The loss after 50 answers, as the mean over three orders of the rows."""
    names, found = np.unique(table.truth), {}
    for seed in range(3):
        rng, rows = np.random.default_rng(seed), table.sample(frac=1, random_state=seed)
        sources = {
            "No source": None,
            "Useless": rng.choice(names, len(rows)),
            "Hostile": np.roll(names, 1)[np.searchsorted(names, rows.truth)],
        }
        for kind, said in sources.items():
            with scratch_project(rows[["id", "text"]]) as project:
                with_classes(project, table)
                if said is not None:
                    project.add_weak_labels(kind, dict(zip(rows.id, said, strict=True)))
                [result] = work(project, rows, [BAD_ANSWERS])
            found.setdefault(kind, []).append(loss(rows.truth, result.label))
    return {kind: f"{np.mean(losses):.1f}" for kind, losses in found.items()}


def with_few_calls(table):
    """A server on loopback replays the set's guesses. The losses are at 0 and at 50 answers."""
    if "guess" not in table:  # a simulated model, which answers at random for 12% of the rows
        rng = np.random.default_rng(0)
        is_random = rng.random(len(table)) < 0.12
        table = table.assign(guess=table.truth.mask(is_random, rng.permutation(table.truth)))
    guess_of, found = dict(zip(table.text, table.guess, strict=True)), {}
    at_random = table.sample(CALLS, random_state=0).set_index("id").guess
    with LlmServer(lambda sample, _: json.dumps({"class": guess_of[sample["text"]]})) as server:
        ways = {
            "No call": lambda project: None,
            f"{CALLS} at random": lambda project: project.add_weak_labels("replay", at_random),
            f"--limit {CALLS}": lambda project: project.ask_llm(server.url, "replay", limit=CALLS),
            "All rows": lambda project: project.ask_llm(server.url, "replay"),
        }
        for name, ask in ways.items():
            with scratch_project(table[["id", "text"]]) as project:
                ask(with_classes(project, table))
                found[name] = series(
                    loss(table.truth, one.label) for one in work(project, table, [0, 50])
                )
    return found


MEASURES = {"peers": beside_peers, "bad-sources": with_bad_sources, "calls": with_few_calls}


def take(measure, path):
    return measure(read(path))


if __name__ == "__main__":
    by_set.run("weak", __doc__, MEASURES, "fresh-weak, or fresh-weak/ideology", take)
