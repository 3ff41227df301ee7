"""The Dash page and its routes."""
