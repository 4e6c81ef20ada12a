"""Claims read from memories, and the rules that hold them against the code."""
