"""Tables and matrices out, in each format."""
