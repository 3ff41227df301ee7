"""JGC-MFME's Table 3: MNIST, on unlabeled and on unseen samples."""

import numpy as np

from benchmarks.papers import fusion, paper_method, protocol
from benchmarks.papers.paper_method import PUBLISHED, fme_solver, jgc_soft_labels, targets_of
from benchmarks.papers.protocol import LABELS_A_CLASS, accuracy, draw_labels, draw_splits, spread
from benchmarks.report import print_table
from jgcviz.graph.gaussian import gaussian_graph, typical_width
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.linear_term import LinearTerm

DESCRIPTORS = ("pixels", "hog")


def run_fusion(options):
    images, truth, unseen_images, unseen_truth = protocol.load_mnist(options.data)
    views = protocol.describe(images, DESCRIPTORS)
    joint = Geometry.of(views, PUBLISHED.shape)
    singles = [Geometry.of([view], PUBLISHED.shape) for view in views]
    counts = LABELS_A_CLASS["MNIST"]
    first = draw_labels(truth, counts[0], seed=0)
    settings = paper_method.best_settings(joint, first, truth, options.full_grid)
    unseen_views = protocol.describe(unseen_images, DESCRIPTORS)
    rows = []
    for title, solve, term, unseen in _methods(joint, singles, settings, unseen_views):
        on_unlabeled, on_unseen = [], []
        for count in counts:
            splits = draw_splits(truth, count, options.splits)
            solved = [(solve(labels), labels) for labels in splits]
            on_unlabeled.append(spread([accuracy(F.argmax(1), truth, y) for F, y in solved]))
            projected = (term.projection(F).scores(unseen).argmax(1) for F, _ in solved)
            on_unseen.append(spread([accuracy(p, unseen_truth) for p in projected]) if term else "")
        rows.append([title, *on_unlabeled, *on_unseen])
    title = f"MNIST; lam, mu, alpha: {paper_method.settings_text(settings)}"
    columns = [f"{kind}, {count}" for kind in ("Unlabeled", "Unseen") for count in counts]
    print_table("published-mnist", [title, *columns], rows)


def _methods(joint, singles, settings, unseen_views):
    """Each method's title and solver and, if it is inductive, linear term and unseen points."""
    for name, geometry, view in zip(DESCRIPTORS, singles, unseen_views, strict=True):
        term = LinearTerm.of(geometry.points, settings.alpha)
        solve = fme_solver(_gaussian(geometry), term, settings)
        yield f"FME, {name}", solve, term, geometry.preparation.transform([view])[0]
    term = LinearTerm.of(joint.points, settings.alpha)
    unseen = joint.preparation.transform(unseen_views)[0]
    yield "FME, concatenated", fme_solver(_gaussian(joint), term, settings), term, unseen
    fused = fusion.snf([_gaussian(geometry, 20).astype(np.float32) for geometry in singles])
    yield "SNF", fme_solver(fused, term, settings), term, unseen
    gaussian = [_gaussian(geometry) for geometry in singles]
    yield "SMGI", lambda labels: fusion.smgi(gaussian, targets_of(labels))[0], None, None
    yield "MLGC", lambda labels: fusion.mlgc(gaussian, targets_of(labels)), None, None
    adaptive = [paper_method.adaptive_graph(geometry, 5).astype(float) for geometry in singles]
    yield "AMGL", lambda labels: fusion.amgl(adaptive, targets_of(labels))[0], None, None
    yield "JGC-MFME", lambda labels: jgc_soft_labels(joint, labels, settings), term, unseen


def _gaussian(geometry, n_neighbors=PUBLISHED.n_neighbors):
    near = geometry.candidates[0].first(n_neighbors)
    return gaussian_graph(near, typical_width(near))
