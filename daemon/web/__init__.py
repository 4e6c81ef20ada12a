"""The HTTP app: the review page, MCP and metrics."""
