"""FME, LGC and GFHF, each on a symmetric Gaussian k-nearest-neighbour graph W.

``sigma`` is the kernel's width; None takes the typical distance between neighbours.
``preprocess`` and ``centre`` are as in `JGCMFME`.
"""

from jgcviz.features.preparation import Recipe
from jgcviz.solvers.estimator import GraphClassifier, ProjectingClassifier
from jgcviz.solvers.fixed_graphs import Fme, Gfhf, Lgc


class FME(ProjectingClassifier):
    """Flexible manifold embedding: JGC-MFME's label step alone.

    ``F = (U + lam L + mu alpha (H - Xc G Xc'))^-1 U Y`` with ``G = alpha (alpha Xc'Xc + I)^-1``.
    ``coef_`` and ``intercept_`` are Q and b.
    """

    _kind = Fme

    def __init__(
        self,
        n_neighbors: int = 10,
        lam: float = 1.0,
        mu: float = 0.02,
        alpha: float = 1.0,
        label_weight: float = 100.0,
        preprocess: Recipe = None,
        *,
        sigma: float | None = None,
        centre: bool = False,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.lam = lam
        self.mu = mu
        self.alpha = alpha
        self.label_weight = label_weight
        self.preprocess = preprocess
        self.sigma = sigma
        self.centre = centre


class LGC(GraphClassifier):
    """Local and global consistency: ``F = (1 - alpha) (I - alpha D^-1/2 W D^-1/2)^-1 Y``."""

    _kind = Lgc

    def __init__(
        self,
        alpha: float = 0.99,
        n_neighbors: int = 10,
        sigma: float | None = None,
        *,
        preprocess: Recipe = None,
        centre: bool = False,
    ) -> None:
        self.alpha = alpha
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.preprocess = preprocess
        self.centre = centre


class GFHF(GraphClassifier):
    """Gaussian fields and harmonic functions: ``F_u = L_uu^-1 W_ul Y_l``.

    The labeled rows are held by a ``label_weight`` so large that they do not move.
    """

    _kind = Gfhf

    def __init__(
        self,
        n_neighbors: int = 10,
        sigma: float | None = None,
        *,
        label_weight: float = 1e12,
        preprocess: Recipe = None,
        centre: bool = False,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.label_weight = label_weight
        self.preprocess = preprocess
        self.centre = centre
