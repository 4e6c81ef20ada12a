"""The files and folders that a memory names, and what became of them."""
