"""The versioned HTTP interface, for programs. See docs/http.md."""
