"""Which samples fit some words or a condition, by the data alone."""
