"""The estimators, the alternation and the incremental engine."""
