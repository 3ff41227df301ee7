"""Joint graph construction and multi-view flexible manifold embedding."""

from scipy import sparse

from jgcviz.arrays import Array
from jgcviz.features.preparation import Recipe
from jgcviz.solvers.alternation import JgcMfme
from jgcviz.solvers.estimator import ProjectingClassifier
from jgcviz.solvers.learned import Learned


class JGCMFME(ProjectingClassifier):
    """Learn one graph S and soft labels F from several views.

    Minimises ``sum_v tr(X_v' L X_v) + lam tr(F' L F) + tr((F - Y)' U (F - Y))
    + sum_i gamma_i |s_i|^2 / 2 + mu (|Q|^2 + alpha |XQ + 1b' - F|^2)``, with each row of S
    on the simplex and L the Laplacian of ``(S + S') / 2``. The defaults give the paper's method.

    Parameters
    ----------
    n_neighbors : int
        Neighbours in each row of the initial graph; this sets each ``gamma_i``.
    lam, mu, alpha : float
        The weights of label smoothness, of the linear term, and of its fit.
    label_weight : float
        The diagonal of U at labeled samples.
    preprocess : {"pca", "kind", "ensemble", None}
        "pca" whitens each view's leading 90% of variance, as published. "kind" prepares each
        view by its kind, and "ensemble" averages that graph with that of the leading components.
        None changes nothing.
    max_iter, tol : int, float
        Stop after so many rounds, or when the objective changes by less than this share.
    centre : bool
        Subtract each class's typical score before choosing the class.
    feedback : float
        Above 0, scale the label distance to this multiple of the median neighbour distance.
    hub_discount : float
        How far to discount neighbours that are close to everything; 0.4 in a `Project`.
    learn_metric : bool
        Add a graph in a metric learned from the labels.
    weigh_views : bool
        Weigh each view by its agreement with the others.
    beta : float
        The weight of ReLISH's local smoothness term.

    Attributes
    ----------
    affinity_, initial_affinity_ : sparse array of shape (n, n)
        The final and the initial S. Their rows sum to one.
    coef_, intercept_ : ndarray of shape (d, C) and (C,)
        Q and b, on the prepared features.
    objective_ : list of float
        The objective on the initial graph, then after each round.
    n_iter_ : int
    view_weights_ : ndarray of shape (V,)

    The others are those of `GraphClassifier`.
    """

    _kind = JgcMfme

    def __init__(
        self,
        n_neighbors: int = 10,
        lam: float = 1.0,
        mu: float = 0.02,
        alpha: float = 1.0,
        label_weight: float = 100.0,
        preprocess: Recipe = "pca",
        *,
        max_iter: int = 10,
        tol: float = 1e-4,
        centre: bool = False,
        feedback: float = 0.0,
        hub_discount: float = 0.0,
        learn_metric: bool = False,
        weigh_views: bool = False,
        beta: float = 0.0,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.lam = lam
        self.mu = mu
        self.alpha = alpha
        self.label_weight = label_weight
        self.preprocess = preprocess
        self.max_iter = max_iter
        self.tol = tol
        self.centre = centre
        self.feedback = feedback
        self.hub_discount = hub_discount
        self.learn_metric = learn_metric
        self.weigh_views = weigh_views
        self.beta = beta

    def _own_soft_labels(self, learned: Learned, soft_labels: Array, labels: Array) -> Array:
        self.initial_affinity_ = sparse.csr_array(learned.initial_affinity, copy=True)
        self.objective_ = list(learned.objective)
        self.n_iter_ = len(learned.objective) - 1
        self.view_weights_ = self._geometry.preparation.view_weights
        return super()._own_soft_labels(learned, soft_labels, labels)
