"""The versioned HTTP interface, for programs. See docs/reference/http.md."""
