"""Write labels, files and reports for use elsewhere."""
