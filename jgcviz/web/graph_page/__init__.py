"""The page for inspecting the learned graph."""
