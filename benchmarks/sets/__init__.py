"""Builds every set of the benchmarks from its public source."""
