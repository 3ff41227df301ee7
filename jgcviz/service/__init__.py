"""`Project`: it orders the steps, and owns the locks, the background workers and the cache."""
