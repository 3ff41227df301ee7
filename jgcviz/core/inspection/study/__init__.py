"""Simulate labeling against the truth, or replay the labels that people gave."""
