"""Small programs with a command line."""

PYPROJECT = '[project]\nname = "kiln"\n[project.scripts]\nkiln = "kiln.cli:main"\n'


def argparse_program(*lines):
    """The files of `kiln`. The lines can use `parser` and `commands`."""
    head = ["import argparse", "parser = argparse.ArgumentParser()"]
    source = "\n".join([*head, "commands = parser.add_subparsers()", *lines, ""])
    return {"pyproject.toml": PYPROJECT, "kiln/cli.py": source}


def subcommands(*names):
    return argparse_program(*(f'commands.add_parser("{name}")' for name in names))


def cobra_program(*lines):
    """The files of `kiln`, with the commands `root`, `fire` and `admin` for the lines to join."""
    variables = [
        f'var {name} = &cobra.Command{{Use: "{use}"}}'
        for name, use in (("root", "kiln"), ("fire", "fire"), ("admin", "admin"))
    ]
    source = "\n".join(["package main", *variables, "func init() {", *lines, "}", ""])
    return {"go.mod": "module example.com/shop\n", "cmd/kiln/main.go": source}
