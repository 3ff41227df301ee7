"""Neighbours, affinities and Laplacians."""
