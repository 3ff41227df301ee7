"""The models' parameters in plain words."""

from typing import Final

PREPARATIONS: Final = {
    "ensemble": "Fine and coarse",
    "kind": "By kind",
    "pca": "PCA",
    None: "As given",
}
_WORDS: Final = {
    "n_neighbors": "Neighbours of a sample",
    "graph_size": "Most samples in the graph",
    "lam": "Pull of labels on the graph",
    "mu": "Weight of the linear fit",
    "alpha": "Damping of the linear fit",
    "label_weight": "Trust in human labels",
    "beta": "Distrust of weak samples",
    "sigma": "Reach of an edge",
    "max_iter": "Rounds of graph learning",
    "feedback": "Feedback from predictions",
    "hub_discount": "Discount for hub samples",
    "learn_metric": "Learn distances from labels",
    "preprocess": "Prepare the views",
    "weigh_views": "Weigh views by agreement",
    "centre": "Even out the classes",
}
_OWN_WORDS: Final = {
    ("lgc", "alpha"): "How far labels spread",
    ("relish", "alpha"): "Smoothness along edges",
}


def words_for(model: str, parameter: str) -> str:
    words = _WORDS.get(parameter, parameter.replace("_", " ").capitalize())
    return _OWN_WORDS.get((model, parameter), words)
