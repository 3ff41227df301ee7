"""t-SNE maps that stay stable from one label to the next."""
