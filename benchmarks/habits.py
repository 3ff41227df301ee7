"""What people do who do not keep to the queue, each as a protocol through `Project`.

python -m benchmarks.habits --data FOLDER [HABIT...]
"""

import argparse
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import labeling_protocol, real_work_peers
from benchmarks.habit_tables import OURS
from benchmarks.processes import Job, report_failures, run_jobs
from benchmarks.projects import ProjectLearner, real_work_project, scratch_project
from benchmarks.real_work_protocol import EVERY_SET, MARKS, calibration_error, curve, load_set

SEEDS = range(3)
NAMED = ("banking", "news", "questions", "requests", "programming")  # their names say something
OF_EACH_KIND = ("banking", "news", "clothing", "cifar10", "credit", "cells")
MANY_CLASSES = "many-classes/banking.csv"
NONSENSE = ("asdf qwer", "zzzz", "lorem ipsum dolor sit amet", "The heron stood in the reeds.")
STARTS = ("names", "names and three a class", "three a class")
SLIPS = 0.05


class Desk:
    """A project, and somebody who knows every answer."""

    def __init__(self, project, truth):
        self.project, self.truth = project, truth

    def name_classes(self):
        for name in self.truth.unique():
            self.project.add_class(name)

    def answer(self, ids):
        self.project.label({sample: self.truth[sample] for sample in ids})

    def answer_queue(self, count, batch):
        for done in range(0, count, batch):
            self.project.wait()
            self.answer(self.project.suggest(min(batch, count - done)))

    def settled(self):
        self.project.wait()
        table = self.project.predictions().set_index("id")
        return table.assign(is_right=table.label == self.truth[table.index])

    def accuracy(self):
        return round(100 * float(self.settled().is_right.mean()), 2)


def _truth(path):
    return pd.read_csv(path, dtype=str, index_col="id").truth


@contextmanager
def _desk(data, name, start, seed=0):
    truth = _truth(data / EVERY_SET[name])
    with real_work_project(data, name) as project:
        if "names" in start:
            (desk := Desk(project, truth)).name_classes()
        else:
            desk = Desk(project, pd.Series(pd.factorize(truth)[0].astype(str), truth.index))
        if "three" in start:
            shuffled = truth.sample(frac=1, random_state=seed)
            desk.answer(shuffled.groupby(shuffled).head(3).index)
        yield desk


def one_class(data, name, start):
    """The 60 surest samples of a class are answered, for each of the four largest in turn."""
    with _desk(data, name, start) as desk:
        table, before, after = desk.settled(), desk.accuracy(), []
        for large in desk.truth.value_counts().index[:4]:
            members = table[(table.label == large) & (table.source == "model")]
            if len(members):
                desk.answer(members.confidence.nlargest(60).index)
                after.append(desk.accuracy())
                desk.project.undo()
    return {"before": before, "after": after}


def ten_answers(data, name, order):
    """After the names: the queue's first ten, or three draws of ten at random."""
    with _desk(data, name, "names") as desk:
        before, after = desk.accuracy(), []
        if order == "queue":
            desk.answer_queue(10, batch=1)
            return {"before": before, "after": [desk.accuracy()]}
        for seed in SEEDS:
            desk.answer(desk.truth.sample(10, random_state=seed).index)
            after.append(desk.accuracy())
            desk.project.undo()
    return {"before": before, "after": after}


def new_batch(data, name):
    """After names and 50 answers, a third of the rows are added. Its 14 oddest are answered."""
    path, table, _ = load_set(data, name)
    cut = 2 * len(table) // 3
    earlier, later = table.index[:cut], table.index[cut:]
    with scratch_project(table.loc[earlier]) as project:
        (desk := Desk(project, _truth(path))).name_classes()
        desk.answer_queue(50, batch=10)
        project.wait()
        guessed = project.predict(table.loc[later]).set_index("id")
        project.add(table.loc[later])
        before = desk.accuracy()
        desk.answer(guessed[guessed.unfamiliar].index[:14])
        return {"before": before, "after": [desk.accuracy()]}


def many_classes(data, start):
    """77 intents, 20 answers at a time: the calibration error, and how sure it is of nonsense."""
    table, truth = pd.read_csv(data / MANY_CLASSES), _truth(data / MANY_CLASSES)
    if start != "names":
        truth = pd.Series(pd.factorize(truth)[0].astype(str), truth.index)
    result = {"right": [], "probability": [], "calibration": [], "nonsense": []}
    with scratch_project(table.drop(columns="truth")) as project:
        desk = Desk(project, truth)
        if start == "names":
            desk.name_classes()
        for _ in range(3):
            desk.answer_queue(100, batch=20)
            guessed = desk.settled().query("source == 'model'")
            top, is_right = guessed.confidence.to_numpy(), guessed.is_right.to_numpy()
            nonsense = project.predict(pd.DataFrame({"text": NONSENSE})).confidence.max()
            figures = is_right.mean(), top.mean(), calibration_error(top, is_right), nonsense
            for series, figure in zip(result.values(), figures, strict=True):
                series.append(round(float(figure), 3))
    return result


def hurry(pace):
    """The few-label protocol on the digits, one answer at a time, from 20 starts."""
    digits, errors = labeling_protocol.load_set(None, "digits"), []
    for seed in range(20):
        with scratch_project(digits.source) as project:
            learner = ProjectLearner(project, waits=pace == "with waits")
            errors.append(round(labeling_protocol.mean_error(learner, digits.truth, seed), 3))
    return {"errors": errors}


def with_slips(truth, seed):
    """The answers of somebody who gives another class, at random, once in twenty."""
    rng, classes = np.random.default_rng(seed), truth.max() + 1
    wrong = (truth + rng.integers(1, classes, len(truth))) % classes
    answers = np.where(rng.random(len(truth)) < SLIPS, wrong, truth)
    start = labeling_protocol.starting_rows(truth, seed)
    answers[start] = truth[start]
    return answers


def slips(data, name, who):
    """The real-work protocol, where a slip is learned from and counts as a wrong label."""
    truth, curves = load_set(data, name)[2], []
    for seed in SEEDS:
        answers = with_slips(truth, seed)
        if who == OURS:
            with real_work_project(data, name) as project:
                curves.append(curve(ProjectLearner(project), truth, seed, answers=answers))
        else:
            peer = real_work_peers.learner(data, name, who)
            curves.append(curve(peer, truth, seed, answers=answers))
    return {"losses": np.mean(curves, axis=0).round(3).tolist()}


def review(data, name):
    """Review after 300 right answers to the queue, and again with 15 of them made wrong."""
    truth, rng = load_set(data, name)[2], np.random.default_rng(0)
    with real_work_project(data, name) as project:
        curve(learner := ProjectLearner(project), truth, 0)
        disputed = len(project.review())
        labeled = np.flatnonzero(project.predictions().source == "human")
        planted, classes = rng.choice(labeled, round(SLIPS * MARKS[-1]), False), truth.max() + 1
        learner.teach(planted, (truth[planted] + rng.integers(1, classes, len(planted))) % classes)
        is_planted = project.review().id.isin(np.array(project.ids)[planted])
    return {"disputed": disputed, "planted": len(planted), "listed": is_planted.tolist()}


def plan(data):
    """For each habit, a job for each set and case."""
    return {
        "one class": {
            (name, start): Job(one_class, (data, name, start))
            for name in dict.fromkeys(NAMED + OF_EACH_KIND)
            for start in (STARTS if name in NAMED else STARTS[-1:])
        },
        "ten answers": {
            (name, order): Job(ten_answers, (data, name, order))
            for name in NAMED
            for order in ("queue", "random")
        },
        "new batch": {(name, "names"): Job(new_batch, (data, name)) for name in NAMED},
        "many classes": {
            ("77 intents", start): Job(many_classes, (data, start))
            for start in ("names", "no names")
        },
        "hurry": {("digits", pace): Job(hurry, (pace,)) for pace in ("with waits", "without")},
        "slips": {
            (name, who): Job(slips, (data, name, who))
            for name in OF_EACH_KIND
            for who in (OURS, *real_work_peers.peers_for(data, name))
        },
        "review": {(name, OURS): Job(review, (data, name)) for name in OF_EACH_KIND},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("habits", nargs="*", help="only these, such as 'one class'")
    add("--data", type=Path, required=True, help="as built by benchmarks.sets")
    add("--sets", nargs="+", help="only these sets")
    add("--jobs", type=int, default=2, help="processes, of one thread each")
    add("--results", type=Path, help="a file that keeps finished runs, to resume from")
    options = parser.parse_args()
    habits = plan(options.data)
    if unknown := set(options.habits) - set(habits):
        parser.error(f"There is no habit {unknown.pop()!r}. Choose from: {', '.join(habits)}.")
    jobs = {
        (habit, name, case): job
        for habit in options.habits or habits
        for (name, case), job in habits[habit].items()
        if name in (options.sets or [name])
    }
    return int(bool(report_failures(run_jobs(jobs, options.jobs, options.results))))


if __name__ == "__main__":
    raise SystemExit(main())
