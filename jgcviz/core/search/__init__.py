"""Search, filters, and the overview of the data."""
