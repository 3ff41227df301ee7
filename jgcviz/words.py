"""Counts as they are written for people."""


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """With a verb, give both forms: ``counted(2, "edge is", "edges are")``."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
