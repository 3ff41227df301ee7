"""A language model as a source of weak labels."""
