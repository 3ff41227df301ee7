"""The solver thread, the snapshots that it publishes, the learning behind it, and the maps."""
