"""`search` and `retrieve`."""

import argparse

from ...checks.audit import as_json
from ...checks.context import context_text, get_context
from ...codebase.repository import Repository
from ...memories.catalog import Catalog
from ...memories.paging import paged
from ...memories.retrieval import Query, expanded, search
from ...memories.views import memory_json
from ..options import add_outside
from ..terminal import plain, print_json
from .arguments import add_scope, scope_of
from .output import note, paging, report_problems, show_page, today


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="the same as --query")
    parser.add_argument("--query", default="", help="words to look for")
    add_scope(parser)
    parser.add_argument(
        "--expand", type=int, nargs="?", const=1, default=0, metavar="HOPS", help="follow relations"
    )
    parser.add_argument("--page", type=int, default=1)
    add_outside(parser)


def search_memories(repository: Repository, args: argparse.Namespace) -> None:
    catalog, query = _prepared(repository, args)
    page = paged(search(catalog, query, today(args)), args.page)
    related = list(expanded(catalog, page.items, args.expand, today(args)))
    page = page._replace(items=[*page.items, *(memory for memory, _ in related)])
    show_page(catalog.snapshot, page, {memory.id: via for memory, via in related}, args)


def retrieve(repository: Repository, args: argparse.Namespace) -> None:
    catalog, query = _prepared(repository, args)
    context = get_context(catalog, query, today(args), args.page, args.expand)
    if args.format == "json":
        rows = [
            memory_json(entry.memory, entry.standing)
            | {"body": entry.text, "via": entry.via}
            | {"corrections": [as_json(finding) for finding in entry.corrections]}
            for entry in context.entries
        ]
        print_json({"memories": rows, "withheld": context.withheld, **paging(context)})
    elif text := context_text(context):
        print(plain(text), end="")
    else:
        note("no memory applies")


def _prepared(repository: Repository, args: argparse.Namespace) -> tuple[Catalog, Query]:
    catalog = Catalog(repository.working_tree(), args.outside)
    report_problems(catalog)
    text = " ".join([args.query, *args.words]).strip()
    return catalog, Query(text)._replace(**scope_of(repository, args))
