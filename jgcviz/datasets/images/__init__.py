"""Images: folders, zip files and stacks."""
