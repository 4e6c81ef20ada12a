"""`list`, `show` and `history`."""

import argparse
import difflib
import textwrap

from ...codebase.repository import Repository
from ...memories.catalog import Catalog
from ...memories.decay import standings
from ...memories.paging import paged
from ...memories.retrieval import Query, in_scope
from ...memories.versions import Version, credited, versions
from ..options import add_outside
from ..reports.patch import painted
from ..terminal import one_line, paint, print_json
from .arguments import add_choices, add_name, add_scope, scope_of
from .output import report_problems, show_memory, show_page, today

_TRAITS = ("type", "lifespan", "trust", "severity", "status")
_CONDITIONS = ("overdue", "expired", "verified")
_PAGE_SIZE = 50


def configure_list(parser: argparse.ArgumentParser) -> None:
    add_scope(parser)
    add_choices(parser, *_TRAITS)
    for name in _CONDITIONS:
        parser.add_argument(f"--{name}", action="store_true", help=f"only those that are {name}")
    parser.add_argument("--all", action="store_true", help="retired memories too")
    parser.add_argument("--page", type=int, help="without it, JSON has every memory")
    parser.add_argument("--limit", type=int, help=f"memories on a page (default {_PAGE_SIZE})")
    add_outside(parser)


def list_memories(repository: Repository, args: argparse.Namespace) -> None:
    catalog = Catalog(repository.working_tree(), args.outside)
    report_problems(catalog)
    query = Query(everywhere=False)._replace(**scope_of(repository, args))
    memories = [
        memory
        for memory in catalog.memories
        if (args.all or args.status or not memory.retired) and in_scope(memory, query)
        if all(getattr(args, name) in (None, getattr(memory, name)) for name in _TRAITS)
    ]
    if wanted := [name for name in _CONDITIONS if getattr(args, name)]:
        states = standings(catalog.snapshot, memories, today(args))
        memories = [m for m in memories if all(getattr(states[m.id], name) for name in wanted)]
    whole = args.format == "json" and args.page is None
    size = args.limit if args.limit is not None else max(len(memories) * whole, _PAGE_SIZE)
    show_page(
        catalog.snapshot, paged(memories, 1 if args.page is None else args.page, size), {}, args
    )


def configure_show(parser: argparse.ArgumentParser) -> None:
    add_name(parser)
    add_outside(parser)


def show(repository: Repository, args: argparse.Namespace) -> None:
    catalog = Catalog(repository.working_tree(), args.outside)
    show_memory(catalog.snapshot, credited(catalog, catalog.find(args.name)), args)


def configure_history(parser: argparse.ArgumentParser) -> None:
    add_name(parser)
    parser.add_argument("--diff", action="store_true", help="show what each version changed")


def history(repository: Repository, args: argparse.Namespace) -> None:
    catalog = Catalog(repository.working_tree())
    memory = catalog.find(args.name)
    found = versions(catalog, memory)
    if args.format == "json":
        rows = [v._asdict() | {"commit": v.commit and v.commit.id} for v in found]
        print_json({"id": memory.id, "versions": rows})
        return
    for version, earlier in zip(found, [*(v.text for v in found[1:]), ""], strict=True):
        print(paint(version.version, "cyan"), one_line(_described(version)), sep="  ")
        if args.diff:
            _print_diff(earlier, version.text)


def _described(version: Version) -> str:
    commit = version.commit
    where = f"{commit.id[:10]} {commit.subject}" if commit else "(not committed)"
    return "  ".join(str(part) for part in (version.day, version.editor, where) if part)


def _print_diff(old: str, new: str) -> None:
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[2:]
    print(textwrap.indent(painted("\n".join(lines)), "    "))
