"""Learn whichever model the settings name."""

from jgcviz.arrays import Array
from jgcviz.progress import Progress, silent
from jgcviz.solvers.alternation import alternate
from jgcviz.solvers.fixed_graphs import solve_on_fixed_graph
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.settings import Settings


def learn(
    geometry: Geometry,
    labels: Array,
    settings: Settings,
    linear_term: LinearTerm | None = None,
    progress: Progress = silent,
) -> Learned:
    """``labels`` holds a class number or ``UNLABELED`` for each node."""
    linear_term = linear_term or LinearTerm.of(
        geometry.points, settings.alpha, settings.linear_rank
    )
    if settings.method == "jgc":
        return alternate(geometry, labels, settings, linear_term, progress)
    return solve_on_fixed_graph(geometry, labels, settings, linear_term)
