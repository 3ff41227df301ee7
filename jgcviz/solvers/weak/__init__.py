"""Weak labels: how they spread, how far each source is trusted, and the scores that follow."""
