"""Choose the few nodes of a large graph that a heatmap can show."""

import heapq
from collections.abc import Iterable, Sequence

import numpy as np

from jgcviz.arrays import Array, Sparse


def neighbourhoods(graphs: Sequence[Sparse], seeds: Iterable[int], size: int, total: int) -> Array:
    """Grow a tightly linked group of ``size`` nodes from each seed, until there are ``total``.

    Random nodes would share almost no edges, and the first ones of a large class only one block.
    """
    chosen: dict[int, None] = {}
    for seed in seeds:
        goal = min(total, len(chosen) + size)
        pull: dict[int, float] = {}
        frontier = [(0.0, seed)]
        while frontier and len(chosen) < goal:
            node = heapq.heappop(frontier)[1]
            if node in chosen:
                continue
            chosen[node] = None
            for graph in graphs:
                edges = slice(graph.indptr[node], graph.indptr[node + 1])
                for other, weight in zip(
                    graph.indices[edges].tolist(), graph.data[edges], strict=True
                ):
                    # The seed's own edges count most, so that its whole row is on show.
                    pull[other] = pull.get(other, 0) + weight * (4 if node == seed else 1)
                    heapq.heappush(frontier, (-pull[other], other))
        if len(chosen) >= total:
            break
    return np.fromiter(chosen, int)
