"""The table of results, and classes for samples that are not in the project."""
