"""What definitions take and hold: written calls and lists, against parameters and members."""
