"""An open project and its features, shared by `Project` and the page's service."""
