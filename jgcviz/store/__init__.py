"""The project folder and its label log."""
