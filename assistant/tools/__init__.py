"""The MCP tools: plain functions of a workspace. A docstring is what the assistant reads."""
