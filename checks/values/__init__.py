"""Numbers that a memory states, and the lines of code that set them."""
