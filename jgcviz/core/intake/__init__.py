"""How samples and views enter a project: uploads, additions, and encoding."""
