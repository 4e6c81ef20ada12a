"""The option that brings in the memories which this machine keeps outside the repository."""

import argparse


def add_outside(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--outside",
        action="store_true",
        help="also read this machine's Pathrule store and Claude Code's auto memory",
    )
