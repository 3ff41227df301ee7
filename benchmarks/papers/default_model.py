"""The default model through `Project`, from the raw images and with no options."""

from contextlib import contextmanager

import numpy as np

from benchmarks.papers import protocol
from benchmarks.papers.protocol import LABELS_A_CLASS, accuracy, draw_splits, spread
from benchmarks.projects import class_numbers, scratch_project
from benchmarks.report import print_table
from jgcviz.arrays import UNLABELED
from jgcviz.core.prediction.predictor import Predictor
from jgcviz.datasets.matching import matched_views
from jgcviz.datasets.reading import read_dataset

_CHECKED_IMAGES = 500


class UnseenImages:
    """`Predictor.table`, without repeating for each split the work that no label changes."""

    def __init__(self, images):
        self._images, self._prepared, self._around = images, None, None

    def predict(self, workspace):
        predictor = Predictor.of(workspace.model.settled(), "neighbours", False)
        options = predictor.read_options({})
        if self._prepared is None:
            views = matched_views(predictor.views, read_dataset(self._images, options))
            preparation = predictor.preparation
            self._prepared = preparation.transform(*views)[0], preparation.columns(*views)
        extension = predictor.by.extension
        self._around = self._around or extension.around(self._prepared[0])
        chosen = extension.scores(*self._prepared, around=self._around).predicted
        predicted = class_numbers(map(predictor.names.get, chosen.tolist()))
        table = predictor.table(read_dataset(self._images[:_CHECKED_IMAGES], options))
        if accuracy(predicted[:_CHECKED_IMAGES], class_numbers(table["label"])) < 99.5:
            raise RuntimeError("The shortcut for unseen images disagrees with `Predictor.table`.")
        return predicted


def run_faces(name, options):
    images, truth = protocol.load_faces(options.data, name)
    rows = []
    with scratch_project(images) as project:
        for count, splits in protocol.face_splits(name, truth, options.splits):
            found = []
            for labels in splits:
                with _labeled(project, labels) as predicted:
                    found.append(accuracy(predicted, truth, labels))
            rows.append([count, spread(found)])
    print_table(f"default-{name.lower()}", [f"{name}, labels a class", "Default model, %"], rows)


def run_mnist(options):
    images, truth, unseen_images, unseen_truth = protocol.load_mnist(options.data)
    unseen, rows = UnseenImages(unseen_images), []
    with scratch_project(images) as project:
        for count in LABELS_A_CLASS["MNIST"]:
            on_unlabeled, on_unseen = [], []
            for labels in draw_splits(truth, count, options.splits):
                with _labeled(project, labels) as predicted:
                    on_unlabeled.append(accuracy(predicted, truth, labels))
                    on_unseen.append(accuracy(unseen.predict(project._workspace), unseen_truth))
            rows.append([count, spread(on_unlabeled), spread(on_unseen)])
    print_table(
        "default-mnist", ["MNIST, labels a class", "Default model, unlabeled, %", "Unseen, %"], rows
    )


@contextmanager
def _labeled(project, labels):
    """Give the labels, yield the settled predictions, and take the labels back."""
    ids = project.ids
    project.label({ids[row]: str(labels[row]) for row in np.flatnonzero(labels != UNLABELED)})
    project.wait()
    yield class_numbers(project.predictions()["label"])
    project.undo()
    project.wait()  # else the next labels would first update this split's graph, in vain
