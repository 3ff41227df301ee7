"""Accuracy on long texts by how their passages are pooled, and what pooling costs abstracts.

python -m benchmarks.long_texts --data ../shared/data [--articles FOLDER]
"""

import argparse
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.report import print_table
from jgcviz.arrays import unit_rows
from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.search.telling_passage import telling_passage
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.features import passages
from jgcviz.features.encoders import finding

TEXTS, WORDS, LABELS_A_CLASS, DRAWS = 120, 850, 3, 5
PLACES = "first", "middle", "last"
BOILERPLATE = [
    "This letter and anything attached to it are confidential.",
    "If it reached you by mistake, tell the sender and delete it.",
    "We accept no liability for errors in transmission.",
    "The company is registered in England and Wales.",
    "Calls may be recorded for training purposes.",
    "Think of the environment before you print this page.",
    "The views in it are the author's own.",
    "Personal data is handled as our privacy policy describes.",
    "Nothing here is an offer that can be accepted.",
    "Every attachment has been checked for known viruses.",
    "You can unsubscribe at any time from your account page.",
    "Our terms of business are available on request.",
]
POOLINGS = {
    "mean": lambda text, vectors, lengths: unit_rows((lengths @ vectors)[None])[0],
    "max": lambda text, vectors, lengths: unit_rows(vectors.max(axis=0)[None])[0],
    "jgcviz": passages.pooled,
}


def planted(news, filler, items):
    """Texts of filler sentences, in which a few news items of one class stand together."""
    rng, classes, rows = np.random.default_rng(1), sorted(set(news.truth)), []
    for row in range(TEXTS):
        turn, truth = row // len(classes), classes[row % len(classes)]
        telling = " ".join(news.text[news.truth == truth].iloc[turn * items : (turn + 1) * items])
        sentences = []
        while len(" ".join([*sentences, telling]).split()) < WORDS:
            sentences.append(filler[rng.integers(len(filler))])
        sentences.insert(len(sentences) * (row % 3) // 2, telling)
        rows.append((" ".join(sentences), truth, PLACES[row % 3], telling))
    return pd.DataFrame(rows, columns=["text", "truth", "place", "telling"])


def articles(folder):
    """Of each class's sub-folder, the first 30 texts of 500 to 1,500 words."""
    rows = []
    for own in sorted(filter(Path.is_dir, folder.iterdir())):
        texts = dict.fromkeys(file.read_text("latin1") for file in sorted(own.glob("*.txt")))
        rows += [(one, own.name) for one in texts if 500 < len(one.split()) < 1500][:30]
    return pd.DataFrame(rows, columns=["text", "truth"])


def measured(table, *, explains=False):
    """The share of right predictions, and of those whose passage is the telling one."""
    right, found = [], []
    for seed in range(DRAWS):
        labeled = table.groupby("truth").sample(LABELS_A_CLASS, random_state=seed).truth
        options = ReadOptions.of(labels=[labeled.get(row) for row in table.index])
        dataset = read_dataset(table[["text"]], options)
        with tempfile.TemporaryDirectory() as scratch:
            made = Workspace.create(Path(scratch) / "work", dataset, ModelChoice.parse(None))
            with closing(made) as workspace:
                snapshot = workspace.model.settled()
        predicted = pd.Series(snapshot.assigned).map(snapshot.labels.classes.names)
        right.append((predicted == table.truth).drop(labeled.index))
        for row in right[-1].index[right[-1]] if explains and seed == 0 else ():
            passage = telling_passage(snapshot, snapshot.assigned, row) or ""
            found.append(overlap(table.text[row], table.telling[row], passage) >= 50)
    return {"all": pd.concat(right).mean(), "passage": np.mean(found) if found else None}


def overlap(text, one, other):
    starts = text.find(one), text.find(other)
    return min(starts[0] + len(one), starts[1] + len(other)) - max(starts)


def row_of(name, table):
    with patch.object(finding.Encoder, "_spans", uncut_spans):
        runs = {"cut": measured(table)}
    for pooling, pool in POOLINGS.items():
        with patch.object(passages, "pooled", pool):
            runs[pooling] = measured(table, explains=pooling == "jgcviz" and "telling" in table)
    found = runs["jgcviz"].get("passage")
    return [name, *(f"{run['all']:.0%}" for run in runs.values()), f"{found:.0%}" if found else ""]


def uncut_spans(encoder, texts, progress):
    return {text: [(0, len(text))] for text in texts}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--articles", type=Path, help="a folder of texts for each class")
    given = parser.parse_args()
    news = pd.read_csv(given.data / "real-work/news.csv")
    films = pd.read_csv(given.data / "real-work/subjectivity.csv").text.tolist()
    sets = {
        "Four items among sentences on films": planted(news, films, 4),
        "One item among boilerplate": planted(news, BOILERPLATE, 1),
        "One item among sentences on films": planted(news, films, 1),
    }
    sets |= {"Articles": articles(given.articles)} if given.articles else {}
    header = ["Set", "Cut", "Mean of passages", "Maximum", "jgcviz", "Passage found"]
    print_table("long-texts", header, [row_of(*one) for one in sets.items()])


if __name__ == "__main__":
    main()
