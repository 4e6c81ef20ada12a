"""The command lines that a project's own programs take, as their parsers declare them."""
