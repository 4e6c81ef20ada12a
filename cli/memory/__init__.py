"""`memvet memory`: add, find, edit and verify memories."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    # Imported here, because `check` and the hook import `outside` from this package.
    from .actions import add_actions

    add_actions(parser)


def run(args: argparse.Namespace) -> int:
    from .actions import run_action

    return run_action(args)
