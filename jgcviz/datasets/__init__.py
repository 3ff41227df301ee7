"""Files in, a checked Dataset out; tables out."""
