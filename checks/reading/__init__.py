"""From Markdown to statements, and the names, paths and commands that they mention."""
