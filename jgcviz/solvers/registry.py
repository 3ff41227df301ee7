"""Every method that a project offers, by name."""

from typing import Final

from jgcviz.solvers.alternation import JgcMfme
from jgcviz.solvers.default.method import Default
from jgcviz.solvers.fixed_graphs import Fme, Gfhf, Lgc, Relish
from jgcviz.solvers.method import Method

METHODS: Final[dict[str, type[Method]]] = {
    method.name: method for method in (Default, JgcMfme, Fme, Relish, Lgc, Gfhf)
}
