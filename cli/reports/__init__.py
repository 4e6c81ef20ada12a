"""One file a format. Each has `render(outcome) -> str`, and none decides the exit code."""
