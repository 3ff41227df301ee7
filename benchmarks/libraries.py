"""Time jgcviz's own neighbour index, PCA and k-means beside the libraries that could replace them.

python -m benchmarks.libraries --data FOLDER
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits
from usearch.index import Index

from benchmarks.report import print_table
from jgcviz.arrays import sample_rows
from jgcviz.features.pca import principal_components
from jgcviz.features.preparation import fit_preparation
from jgcviz.features.text import count_texts
from jgcviz.graph.approximate import ApproximateIndex
from jgcviz.graph.cells import cells_of
from jgcviz.graph.neighbours import Searcher

COUNT, COMPONENTS, CELLS = 31, 160, 500


def timed(task, ways, quality, form):
    """A row for each way, from the quicker of two runs."""
    for name, way in ways.items():
        times = []
        for _ in range(2):
            began = time.perf_counter()
            result = way()
            times.append(time.perf_counter() - began)
        yield [task, name, f"{min(times):.2f}", form.format(quality(result))]
        task = ""


def searches(points):
    rows = sample_rows(len(points), 1000)
    exact = Searcher(points, exact=True).nearest(COUNT, points[rows]).indices

    def by_usearch(**settings):
        index = Index(ndim=points.shape[1], metric="l2sq", **settings)
        index.add(np.arange(len(points)), points, threads=1)
        return index.search(points, COUNT, threads=1).keys

    ways = {
        "jgcviz": lambda: ApproximateIndex(points).pool(points, COUNT),
        "usearch": by_usearch,
        "usearch, tuned for speed": lambda: by_usearch(expansion_add=32, expansion_search=32),
    }
    return timed(
        f"Neighbours of {len(points):,} digits",
        ways,
        lambda found: (exact[:, :, None] == found[rows, None]).any(axis=2).mean(),
        "{:.1%} found",
    )


def components(task, values, solvers):
    def ours():
        *_, variances, total = principal_components(values, COMPONENTS)
        return variances.sum() / total

    def theirs(solver):
        model = PCA(COMPONENTS, svd_solver=solver, random_state=0)
        return lambda: model.fit(values).explained_variance_ratio_.sum()

    ways = {"jgcviz": ours} | {f"scikit-learn, {one}": theirs(one) for one in solvers}
    return timed(task, ways, float, "{:.1%} of the variance")


def cells(points):
    def unexplained(cell):
        means = pd.DataFrame(points).groupby(cell).transform("mean").to_numpy()
        return ((points - means) ** 2).mean() / points.var(axis=0).mean()

    quick = {"n_clusters": CELLS, "init": "random", "n_init": 1, "random_state": 0}
    sample = points[sample_rows(len(points), 24 * CELLS)]
    ways = {
        "jgcviz": lambda: cells_of(points, CELLS),
        "scikit-learn, same settings": lambda: (
            KMeans(**quick, max_iter=5).fit(sample).predict(points)
        ),
        "scikit-learn, mini-batches": lambda: MiniBatchKMeans(**quick).fit_predict(points),
    }
    return timed(f"k-means, {CELLS} cells", ways, unexplained, "{:.1%} of the variance left")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds papers/ and real-work/")
    data = parser.parse_args().data
    with np.load(data / "papers/mnist.npz") as mnist:
        pixels = mnist["images"].reshape(-1, 784).astype(np.float32)
    [points] = fit_preparation([pixels], "kind").transform([pixels])
    counts = count_texts(list(pd.read_csv(data / "real-work/news.csv").text))["characters"]
    counts = counts[:, np.unique(counts.indices)]
    with threadpool_limits(1):
        rows = [
            *searches(points),
            *components("PCA of 8,000 digits", pixels[:8000], ["covariance_eigh", "randomized"]),
            *components("PCA of 2,000 texts' n-grams", counts, ["arpack"]),
            *cells(points),
        ]
    print_table("libraries", ["Task", "By", "Seconds", "Quality"], rows)


if __name__ == "__main__":
    main()
