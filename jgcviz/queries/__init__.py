"""Which samples to ask about next."""
