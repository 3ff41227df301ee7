"""Hunts along a fixed ranking, with jgcviz's own rules for the switch and the stop, but no project.

The ranking is given as whether each paper in it is relevant.
"""

import numpy as np

from benchmarks.screening_protocol import CONFIDENCE, RECALL
from jgcviz.evaluation.drying_up import MOST_HITS, head_size, reads_until_dry
from jgcviz.evaluation.recall import Draws, RecallTest, fewest_missed


def hiding(is_relevant):
    """The worst ranking for the promise: perfect, but for just too many at its very end."""
    hidden = int(fewest_missed(is_relevant.sum(), RECALL))
    return np.roll(np.sort(is_relevant)[::-1], -hidden)


def hunt(is_relevant, rng):
    """Which papers have been read at the stop. It comes at the first draw that passes the test."""
    is_read, orders, turn = np.zeros(len(is_relevant), bool), [], []
    while True:
        is_found, unread = is_read & is_relevant, np.flatnonzero(~is_read)
        rounds = [
            Draws(ranks, head, is_read[rows], is_found[rows], MOST_HITS)
            for rows, ranks, head in orders
        ]
        test = RecallTest(int(is_found.sum()), len(unread), RECALL, CONFIDENCE, rounds)
        known = test.found, test.unread, RECALL
        if rounds and len(owed := rounds[0].owed):
            is_read[orders[0][0][owed]] = True
        elif test.is_passed:
            return is_read
        elif rounds and not rounds[-1].is_over:
            left = orders[-1][0][rounds[-1].counted :]
            asked = left[: test.misses_needed(len(left))]
            first_hit = np.append(is_relevant[asked], True).argmax()
            is_read[asked[: first_hit + 1]] = True
        elif reads := reads_until_dry(is_relevant[turn], *known, again=bool(rounds)):
            turn += unread[:reads].tolist()
            is_read[turn] = True
        else:
            places, head = rng.permutation(len(unread)), 0 if rounds else head_size(*known)
            orders.append((unread[places], np.minimum(places, head), head))
            turn = []
