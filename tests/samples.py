"""Small synthetic data for the tests."""

import numpy as np
import pandas as pd

TINY = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}


def blobs(per_class=30, classes=3, spread=1.0, widths=(5, 8), seed=0):
    """Views of Gaussian classes, and the class of each row."""
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(classes), per_class)
    views = [
        rng.normal(size=(classes, width))[y] + spread * rng.normal(size=(len(y), width))
        for width in widths
    ]
    return views, y


def islands(per_class=30):
    """Three clusters in the plane with no edge between them."""
    y = np.repeat(np.arange(3), per_class)
    centres = np.array([[0.0, 0.0], [50.0, 0.0], [0.0, 50.0]])
    return centres[y] + np.random.default_rng(0).normal(size=(len(y), 2)), y


def first_of_each(y, count=1):
    """Labels with the first rows of each class given and -1 elsewhere."""
    labels = np.full(len(y), -1)
    for value in np.unique(y):
        labels[np.flatnonzero(y == value)[:count]] = value
    return labels


def named(labels):
    """Numeric labels as `Project.label` takes them."""
    return {str(row): f"c{value}" for row, value in enumerate(labels) if value >= 0}


def shown_only(data):
    return [name for name, role in data.roles.items() if role == "shown"]


TOPICS = {
    "card": "card pin chip swipe contactless wallet blocked stolen",
    "rate": "rate exchange euro dollar currency conversion fee abroad",
    "refund": "refund return money back purchase merchant cancelled order",
}


def tickets(count=240, errors=0.2):
    """Short texts, with a ``guess`` of which some are random, and the class of each by id."""
    rng, names = np.random.default_rng(0), np.array([*TOPICS])
    truth, every = names[np.arange(count) % 3], " ".join(TOPICS.values()).split()
    words = ([*rng.choice(TOPICS[one].split(), 4), *rng.choice(every, 2)] for one in truth)
    is_wrong = rng.random(count) < errors
    table = pd.DataFrame({
        "id": [f"t{row}" for row in range(count)],
        "text": [f"please help with my {' '.join(one)} no{at}" for at, one in enumerate(words)],
        "guess": names[(np.arange(count) + is_wrong * rng.integers(1, 3, count)) % 3],
        "sure": (rng.random(count) + 0.3 * ~is_wrong).round(2),
    })  # fmt: skip
    return table, pd.Series(truth, table.id, dtype=object)


def tagged_tickets(count=200):
    """Short texts on any number of the topics, and each one's tags by id."""
    rng = np.random.default_rng(0)
    tags = [[name for name in TOPICS if rng.random() < 0.4] for _ in range(count)]
    words = ([word for one in own for word in rng.choice(TOPICS[one].split(), 4)] for own in tags)
    table = pd.DataFrame({
        "id": [f"t{row}" for row in range(count)],
        "text": [f"hello please help {' '.join(one)} no{at}" for at, one in enumerate(words)],
    })  # fmt: skip
    return table, dict(zip(table.id, tags, strict=True))
