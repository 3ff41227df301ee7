"""Plain Flask routes for what must be quick, or must never be lost."""
