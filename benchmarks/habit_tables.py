"""The tables of `benchmarks.habits`."""

import numpy as np

from benchmarks.report import markdown, mean_and_median, series

OURS = "jgcviz"


def _by_set(results, habit):
    found = {}
    for (protocol, name, case), result in sorted(results.items()):
        if protocol == habit:
            found.setdefault(name, {})[case] = result
    return found


def right_answers(results):
    cases = {
        "60 of a class, after names": ("one class", "names"),
        "after names and three a class": ("one class", "names and three a class"),
        "after three a class": ("one class", "three a class"),
        "Ten from the queue, after names": ("ten answers", "queue"),
        "ten at random": ("ten answers", "random"),
        "14 unfamiliar ones": ("new batch", "names"),
    }

    def worst_change(result):
        return f"{min(result['after']) - result['before']:+.1f}" if result else ""

    rows = [
        [name, *(worst_change(results.get((habit, name, case))) for habit, case in cases.values())]
        for name in _by_set(results, "one class")
    ]
    return markdown(["Set", *cases], rows)


def many_classes(results):
    columns = {
        "right": "Right",
        "probability": "Mean probability",
        "calibration": "Calibration error",
        "nonsense": "Nonsense, at most",
    }
    rows = [
        [start.capitalize(), *(series(result[column], ".2f") for column in columns)]
        for start, result in _by_set(results, "many classes")["77 intents"].items()
    ]
    return markdown(["At 100 / 200 / 300 answers", *columns.values()], rows)


def hurry(results):
    rows = [
        [pace.capitalize(), f"{np.mean(result['errors']):.2f}", f"{max(result['errors']):.2f}"]
        for pace, result in _by_set(results, "hurry")["digits"].items()
    ]
    return markdown(["Error on the digits, %", "Mean", "Worst start"], rows)


def slips(results):
    rows, ratios = [], []
    for name, by_learner in _by_set(results, "slips").items():
        losses = {who: np.mean(result["losses"]) for who, result in by_learner.items()}
        ours = losses.pop(OURS)
        best = min(losses, key=losses.get)
        ratios.append(ours / losses[best])
        rows.append([name, f"{ours:.1f}", best, f"{losses[best]:.1f}", f"{ratios[-1]:.2f}"])
    rows.append(["**Mean (median)**", "", "", "", mean_and_median(ratios)])
    return markdown(["Set", "Mean loss", "Best peer", "Its mean loss", "Ratio"], rows)


def review(results):
    rows = []
    for name, by_learner in _by_set(results, "review").items():
        result = by_learner[OURS]
        listed = result["listed"]
        rows.append([name, result["disputed"], len(listed), sum(listed), sum(listed[:10])])
    header = "Listed of 300 right labels", "Listed with 15 made wrong", "Wrong ones among them"
    return markdown(["Set", *header, "Among the first ten"], rows)
