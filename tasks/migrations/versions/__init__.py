"""One file a revision. A package, so that the wheel has it."""
