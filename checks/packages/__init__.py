"""How memories speak of scripts, packages and their versions."""
