"""t-SNE that holds still."""
