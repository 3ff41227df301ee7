"""Many audits of one state of the labels, with the model held still. A benchmark uses it too."""

import numpy as np

from jgcviz.evaluation.audit import lower_bound
from jgcviz.evaluation.class_figures import class_figures
from jgcviz.evaluation.target import RISK, Draw, allowed_errors, most_errors


def errors_left(is_wrong, doubts, size, allowed, rng, skips=0.0):
    """When the proof is had. Rounds take turns with checks of the most doubtful labels."""
    count, order = len(is_wrong), rng.permutation(len(is_wrong))
    is_skipped = rng.random(count) < skips * np.where(is_wrong, 5, 1)
    frozen, checked, ends = np.zeros(count, int), np.zeros(count, bool), (size,)
    while True:
        drawn = order[: ends[-1]]
        checked[drawn[~is_skipped[drawn]]] = True
        draw = Draw(frozen, drawn, ends, (is_wrong | ~checked)[drawn], RISK, allowed)
        for _ in range(3):
            if most_errors([draw.cover(is_wrong & checked, checked)], checked) <= allowed:
                return int((is_wrong & ~checked).sum())
            checked[np.argsort(np.where(checked, np.inf, -doubts))[:10]] = True
        ends = *ends, draw.end_after(ends[-1], len(draw.tests))


def simulate(truth, predicted, confidence, human, size, target, runs, skips):
    """The rates at which the target is reached and the intervals cover, and the shares' width
    against that of a plain random sample. Errors are skipped five times as often as the rest."""
    rng, frozen = np.random.default_rng(0), np.where(human, -1, predicted)
    classes, covers, reached, widths = np.unique(truth), [], [], []
    allowed, unchecked = allowed_errors(target, len(truth)), np.flatnonzero(~human)
    for _ in range(runs):
        known = (frozen != truth)[unchecked], -confidence[unchecked]
        reached.append(errors_left(*known, size, allowed, rng, skips) <= allowed)
        drawn = rng.choice(unchecked, size, replace=False)
        is_skipped = rng.random(size) < skips * np.where(frozen == truth, 1, 5)[drawn]
        answers, known = np.where(is_skipped, -1, truth[drawn]), human.copy()
        known[drawn[~is_skipped]] = True
        now = np.where(known, truth, predicted)
        plain = truth[rng.choice(len(truth), size, replace=False)]
        for one in classes:
            figures = np.reshape(class_figures(one, frozen, drawn, answers, now, known), (4, 3))
            is_member, was_said = truth == one, frozen == one
            hits = (is_member & was_said).sum()
            exact = [
                is_member.mean(),
                hits / max(1, was_said.sum()),
                hits / max(1, (is_member & (frozen >= 0)).sum()),
                (is_member & (now != one)).sum(),
            ]
            covers.append((figures[:, 1] - 1e-9 <= exact) & (exact <= figures[:, 2] + 1e-9))
            met = int((plain == one).sum())
            usual = 1 - lower_bound(size - met, size, 0.025) - lower_bound(met, size, 0.025)
            widths.append([figures[0, 2] - figures[0, 1], usual])
    ours, usual = np.mean(widths, axis=0)
    rates = zip(("share", "precision", "recall", "unfound"), np.mean(covers, axis=0), strict=True)
    return {"reached": np.mean(reached), "width": ours / usual, **dict(rates)}
