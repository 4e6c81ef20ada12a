"""`verify`, `link`, `delete`, `restore` and `purge`."""

import argparse

from ...checks.verification import verify
from ...codebase.errors import Refused
from ...codebase.repository import Repository
from ...memories import store
from ...memories.catalog import Catalog, expect
from ...memories.model import STAMPS
from ..terminal import confirmed, one_line
from .arguments import add_allow_duplicate, add_expect_version, add_name
from .output import note, report_change, today


def configure(parser: argparse.ArgumentParser) -> None:
    add_name(parser)
    add_expect_version(parser)


def verify_memory(repository: Repository, args: argparse.Namespace) -> None:
    memory = verify(repository, args.name, today(args), args.expect_version)
    report_change(repository.working_tree(), "verified", memory, args)
    if args.format == "text":
        note(f"Commit the new file under {STAMPS}, so that your team and CI see it.")


def configure_link(parser: argparse.ArgumentParser) -> None:
    add_name(parser)
    parser.add_argument("target", metavar="OTHER", help="the memory that it leads to")
    parser.add_argument("--label", default="related", help="the kind of relation, like depends_on")
    parser.add_argument("--remove", action="store_true", help="take the relation away")


def link(repository: Repository, args: argparse.Namespace) -> None:
    by = store.git_author(repository)
    memory = store.link_memories(
        repository, args.name, args.target, args.label, by=by, today=today(args), remove=args.remove
    )
    report_change(repository.working_tree(), "unlinked" if args.remove else "linked", memory, args)


def delete(repository: Repository, args: argparse.Namespace) -> None:
    by = store.git_author(repository)
    memory = store.delete_memory(
        repository, args.name, by=by, today=today(args), expect_version=args.expect_version
    )
    report_change(repository.working_tree(), "archived", memory, args)


def configure_restore(parser: argparse.ArgumentParser) -> None:
    add_name(parser)
    add_allow_duplicate(parser)


def restore(repository: Repository, args: argparse.Namespace) -> None:
    by = store.git_author(repository)
    memory = store.restore_memory(
        repository, args.name, by=by, today=today(args), allow_duplicate=args.allow_duplicate
    )
    report_change(repository.working_tree(), "restored", memory, args)


def configure_purge(parser: argparse.ArgumentParser) -> None:
    configure(parser)
    parser.add_argument("--yes", action="store_true", help="do not ask")


def purge(repository: Repository, args: argparse.Namespace) -> None:
    catalog = Catalog(repository.working_tree())
    memory = catalog.find(args.name)
    expect(memory, args.expect_version)
    question = one_line(f"Remove {memory.id}, {memory.title!r}, for good?")
    if not args.yes and not confirmed(question):
        raise Refused(
            f"{memory.id} was not purged: that cannot be undone, so confirm it or pass --yes"
        )
    store.purge_memory(repository, memory.id, memory.version)
    report_change(catalog.snapshot, "purged", memory, args)
