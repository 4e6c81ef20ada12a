"""What assistants meet: MCP tools, editor hooks and the headless runner."""
