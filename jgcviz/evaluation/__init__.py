"""Measures of labels and graphs."""
