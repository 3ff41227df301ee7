"""Measurements for the docs. Run each from the checkout as `python -m benchmarks.NAME`."""
