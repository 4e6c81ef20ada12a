"""One module a language, each with a `TABLE` for the walk."""
