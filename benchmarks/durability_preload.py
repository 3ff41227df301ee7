"""Imported by the fork server, so that no restart pays for what the libraries do only once."""

import inspect
from importlib import import_module

from jgcviz.web.figures import theme

for name in (
    "benchmarks.durability_commands",
    "jgcviz.core.opening",
    "jgcviz.web.app",
    "jgcviz.web.server",
    "openTSNE",
):
    import_module(name)
theme.figure()
inspect.stack()  # Dash calls it, and the first call looks up the file of every module
