"""Which of a model's own prompts goes before a sample, and which before a search."""

from collections.abc import Mapping
from typing import Final, Literal, TypeAlias

Use: TypeAlias = Literal["samples", "searches"]

_FOR_BOTH: Final = ("classification", "clustering", "sts")  # they compare like with like
_FOR_RETRIEVAL: Final = {"samples": ("document", "passage", "corpus"), "searches": ("query",)}


def prompt_for(use: Use, prompts: Mapping[str, str], default: str | None) -> str | None:
    """None leaves it to the library, which takes the model's default prompt."""
    filled = {name.lower(): prompt for name, prompt in prompts.items() if prompt}
    if default and default.lower() not in (*_FOR_RETRIEVAL["samples"], "query"):
        return None
    return next((filled[name] for name in _FOR_BOTH + _FOR_RETRIEVAL[use] if name in filled), None)
