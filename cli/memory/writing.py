"""`add` and `edit`."""

import argparse
import shlex
import sys
from functools import partial
from typing import Any, get_args

from ...codebase.errors import MemvetError, Refused
from ...codebase.repository import Repository
from ...memories.catalog import Catalog, expect
from ...memories.changes import checked_fields
from ...memories.creation import StoreName
from ...memories.documents import blank_document, from_document
from ...memories.edits import check_writable
from ...memories.model import Memory
from ...memories.parsing import MAX_MEMORY_BYTES, checked_text
from ...memories.retrieval import close_matches
from ...memories.store import add_memory, edit_memory, git_author
from ..terminal import one_line
from .arguments import (
    add_allow_duplicate,
    add_choices,
    add_expect_version,
    add_name,
    add_scope,
    scope_of,
)
from .editor import compose, revise
from .output import note, report_change, today

_CHOSEN = ("type", "lifespan", "trust", "severity", "status")


def configure_add(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--title", help="a short declarative sentence")
    parser.add_argument("--body", help="the text; - reads standard input")
    parser.add_argument("--editor", action="store_true", help="open the editor, whatever is piped")
    parser.add_argument("--summary")
    add_scope(parser)
    add_choices(parser, *_CHOSEN)
    parser.add_argument("--weight", type=int, help="ranks it above others that are as good")
    parser.add_argument("--review-by", metavar="YYYY-MM-DD", help="overdue after this day")
    parser.add_argument("--key", help="its lasting name (default: made from the title)")
    parser.add_argument("--store", choices=get_args(StoreName), help="default: doctrine's, if any")
    add_allow_duplicate(parser)


def add(repository: Repository, args: argparse.Namespace) -> None:
    save = partial(
        add_memory,
        repository,
        by=git_author(repository),
        today=today(args),
        key=args.key,
        store=args.store,
        allow_duplicate=args.allow_duplicate,
    )
    fields = _fields(repository, args)
    fields |= {} if "body" in fields or args.editor else _piped()
    if "body" in fields and not args.editor:
        memory = save(fields)
    else:
        blank = blank_document(checked_fields(fields))
        memory = compose(repository, blank, lambda text: save(from_document(text)))
    catalog = Catalog(repository.working_tree())
    report_change(catalog.snapshot, "added", memory, args)
    _advise(catalog, memory)


def configure_edit(parser: argparse.ArgumentParser) -> None:
    add_name(parser)
    configure_add(parser)
    add_expect_version(parser)


def edit(repository: Repository, args: argparse.Namespace) -> None:
    memory = Catalog(repository.working_tree()).find(args.name)
    check_writable(memory)
    expect(memory, args.expect_version)
    if args.key not in (None, memory.key) or args.store not in (None, memory.source):
        raise Refused("a memory keeps its key and its store, since links depend on them")
    by, allowed = git_author(repository), args.allow_duplicate
    save = partial(edit_memory, repository, by=by, today=today(args), allow_duplicate=allowed)

    def save_document(text: str, replaced: Memory) -> Memory:
        if replaced.is_section:
            return save(replaced.id, text=text, expect_version=replaced.version)
        return save(replaced.id, from_document(text), expect_version=replaced.version)

    # Beside other options standard input is left alone: it may be feeding a shell loop.
    fields = _fields(repository, args) or ({} if args.editor else _piped())
    if fields and args.editor:
        raise MemvetError("use the editor or the options, not both")
    if fields:
        edited = save(memory.id, fields, expect_version=args.expect_version)
    else:
        edited = revise(repository, memory, save_document)
    verb = "unchanged:" if edited.version == memory.version else "edited"
    report_change(repository.working_tree(), verb, edited, args)


def _fields(repository: Repository, args: argparse.Namespace) -> dict[str, Any]:
    names = ("title", "summary", "body", "weight", "review_by", *_CHOSEN)
    given = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    return given | scope_of(repository, args) | ({"body": _read()} if args.body == "-" else {})


def _piped() -> dict[str, Any]:
    body = "" if sys.stdin.isatty() else _read()
    return {"body": body} if body.strip() else {}


def _read() -> str:
    try:
        return checked_text(sys.stdin.buffer.read(MAX_MEMORY_BYTES + 1))
    except MemvetError as error:
        raise MemvetError(f"standard input: {error}") from error


def _advise(catalog: Catalog, memory: Memory) -> None:
    own = shlex.quote(memory.id)
    if memory.type == "thread":
        note(f"A thread is retrieved only once it is verified: memvet memory verify {own}")
    if close := close_matches(catalog, memory):
        note(f"Close matches; to relate one: memvet memory link {own} ID")
        for other in close:
            note(one_line(f"  {other.id}  {other.title}"))
