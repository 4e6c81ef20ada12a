"""One file a format. Each has `render(verdict) -> str`, and none decides the exit code."""
