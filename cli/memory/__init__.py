"""`memvet memory`: add, find, edit and verify memories."""

import argparse
from collections.abc import Callable
from typing import NamedTuple

from ...codebase.repository import Repository
from ...memories.catalog import VersionConflict
from ..options import add_as_of, add_folder, add_format, open_repository
from . import changing, finding, showing, writing
from .output import show_memory


class _Action(NamedTuple):
    summary: str
    configure: Callable[[argparse.ArgumentParser], None]
    run: Callable[[Repository, argparse.Namespace], None]


_ACTIONS = {
    "add": _Action("save a new memory", writing.configure_add, writing.add),
    "list": _Action("list memories", showing.configure_list, showing.list_memories),
    "show": _Action("show one memory", showing.configure_show, showing.show),
    "search": _Action("find memories by their words", finding.configure, finding.search_memories),
    "retrieve": _Action("show what an assistant is given", finding.configure, finding.retrieve),
    "edit": _Action("change a memory", writing.configure_edit, writing.edit),
    "verify": _Action("record that it is still true", changing.configure, changing.verify_memory),
    "link": _Action("relate it to another", changing.configure_link, changing.link),
    "delete": _Action("archive it; restore undoes this", changing.configure, changing.delete),
    "restore": _Action("bring it back", changing.configure_restore, changing.restore),
    "purge": _Action("remove it for good", changing.configure_purge, changing.purge),
    "history": _Action("list its versions", showing.configure_history, showing.history),
}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, action in _ACTIONS.items():
        own = actions.add_parser(name, help=action.summary, description=action.summary)
        for add_options in (action.configure, add_format, add_as_of, add_folder):
            add_options(own)


def run(args: argparse.Namespace) -> int:
    with open_repository() as repository:
        try:
            _ACTIONS[args.action].run(repository, args)
        except VersionConflict as conflict:
            show_memory(repository.working_tree(), conflict.current, args)
            raise
    return 0
