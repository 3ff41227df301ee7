"""An open project and all that works on it. `Project` and the page's service are its two faces."""
