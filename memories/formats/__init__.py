"""One module for each way that memories are kept."""
