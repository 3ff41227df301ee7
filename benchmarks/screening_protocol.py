"""A screening starts from one relevant and one irrelevant paper, and reads ten at a time."""

import numpy as np

BATCH, SEEDS = 10, range(3)
RECALL = CONFIDENCE = 0.95


def first_rows(is_relevant, seed):
    rng = np.random.default_rng(seed)
    return [int(rng.choice(np.flatnonzero(rows))) for rows in (is_relevant, ~is_relevant)]


def finds_in_order(ask, is_relevant, seed):
    """Whether each paper is relevant, in the order in which ``ask(rows read)`` gives them."""
    read = first_rows(is_relevant, seed)
    while is_relevant[read].sum() < is_relevant.sum() and (rows := ask(read)):
        read += rows
    return np.concatenate([is_relevant[read], np.sort(np.delete(is_relevant, read))])


def share_needed(is_find):
    """Of all papers, up to the one that brings the recall to the target."""
    enough = np.ceil(RECALL * is_find.sum() - 1e-9)
    return (np.flatnonzero(is_find)[int(enough) - 1] + 1) / len(is_find)
