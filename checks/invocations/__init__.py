"""Commands in a memory that start one of the project's own programs."""
