"""JGC-MFME's Table 2 (descriptors on faces) and Tables 4 and 5 (ablations)."""

import time
from dataclasses import replace

from benchmarks.papers import paper_method, protocol
from benchmarks.papers.paper_method import PUBLISHED, fme_solver, jgc_soft_labels, targets_of
from benchmarks.papers.protocol import LABELS_A_CLASS, accuracy, draw_labels, spread
from benchmarks.report import print_table
from jgcviz.graph.laplacian import laplacian
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.system import Inverse, System

DESCRIPTORS = ("covariance", "gabor", "lbp")


def run_descriptors(name, options):
    images, truth = protocol.load_faces(options.data, name)
    views = protocol.describe(images, DESCRIPTORS)
    joint = Geometry.of(views, PUBLISHED.shape)
    geometries = [*(Geometry.of([view], PUBLISHED.shape) for view in views), joint]
    rows = []
    for count, splits in protocol.face_splits(name, truth, options.splits):
        settings = paper_method.best_settings(joint, splits[0], truth, options.full_grid)
        solvers = [*(_fme(one, settings) for one in geometries), _jgc(joint, settings)]
        cells = [
            spread([accuracy(solve(labels).argmax(axis=1), truth, labels) for labels in splits])
            for solve in solvers
        ]
        rows.append([count, *cells, paper_method.settings_text(settings)])
    header = [f"{name}, labels a class", *DESCRIPTORS, "concatenated", "JGC-MFME"]
    print_table(f"published-{name.lower()}", [*header, "lam, mu, alpha"], rows)


def run_ablations(name, options):
    images, truth = protocol.load_faces(options.data, name)
    views = protocol.describe(images, DESCRIPTORS)
    count = LABELS_A_CLASS[name][-1]
    labels, geometry = draw_labels(truth, count, seed=0), Geometry.of(views, PUBLISHED.shape)
    settings = paper_method.best_settings(geometry, labels, truth, options.full_grid)
    standardised = [(view - view.mean(axis=0)) / view.std(axis=0).clip(1e-6) for view in views]
    no_pca = replace(settings, preprocess=None)
    variants = {
        "whole method": lambda: _jgc(Geometry.of(views, settings.shape), settings)(labels),
        "no PCA": lambda: _jgc(Geometry.of(standardised, no_pca.shape), no_pca)(labels),
        "lam = 0": lambda: _label_step(geometry, labels, settings, 0, settings.label_weight),
        "alpha or mu = 0": lambda: _jgc(geometry, replace(settings, mu=0))(labels),
        "U = 0": lambda: _label_step(geometry, labels, settings, settings.lam, 0),
        "gamma = 0": lambda: _jgc(replace(geometry, n_neighbors=1), settings)(labels),
    }
    rows = []
    for title, solve in variants.items():
        start = time.process_time()
        right = accuracy(solve().argmax(axis=1), truth, labels)
        rows.append([title, f"{right:.2f}", f"{time.process_time() - start:.1f}"])
    print_table(
        f"ablations-{name.lower()}",
        [f"{name}, {count} labels a class", "Accuracy, %", "CPU, s"],
        rows,
    )


def _fme(geometry, settings):
    term = LinearTerm.of(geometry.points.astype(float), settings.alpha)
    return fme_solver(geometry.gaussian(), term, settings)


def _jgc(geometry, settings):
    return lambda labels: jgc_soft_labels(geometry, labels, settings)


def _label_step(geometry, labels, settings, lam, label_weight):
    """`JgcMfme` refuses these zeros. With either, no label moves S, so one step is the method."""
    graph = paper_method.adaptive_graph(geometry, settings.n_neighbors).astype(float)
    basis = LinearTerm.of(geometry.points.astype(float), settings.alpha).basis
    system = System(lam * laplacian(graph), label_weight, None, settings.mu * settings.alpha, basis)
    return Inverse(system, labels).soft_labels(targets_of(labels))
