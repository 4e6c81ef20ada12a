"""Memories on a terminal, or as JSON."""

import argparse
import sys
from collections.abc import Mapping
from datetime import date
from typing import Any

from ...codebase.plurals import counted
from ...codebase.snapshot import Snapshot
from ...memories.catalog import Catalog
from ...memories.decay import Standing, standing, standings
from ...memories.model import Memory
from ...memories.paging import Page
from ...memories.retrieval import withheld
from ...memories.views import memory_json
from ..options import now
from ..terminal import Style, one_line, paint, plain, print_json, warn

_WIDEST_ID = 40


def today(args: argparse.Namespace) -> date:
    return now(args).date()


def note(message: str) -> None:
    print(plain(message), file=sys.stderr)


def report_problems(catalog: Catalog) -> None:
    for problem in catalog.collection.problems:
        warn(f"{problem.file}: {problem.message}")


def report_change(snapshot: Snapshot, verb: str, memory: Memory, args: argparse.Namespace) -> None:
    if args.format == "json":
        show_memory(snapshot, memory, args)
    else:
        print(one_line(f"{verb} {memory.id} ({memory.file})"))


def show_memory(snapshot: Snapshot, memory: Memory, args: argparse.Namespace) -> None:
    state = standing(snapshot, memory, today(args))
    if args.format == "json":
        print_json(memory_json(memory, state, body=True))
        return
    print(paint(one_line(memory.title), "bold"))
    for label, value in _details(memory, state).items():
        if value:
            print(f"  {paint(f'{label:10}', 'dim')}{one_line(value)}")
    print("\n" + plain(memory.body.strip("\n")))


def show_page(
    snapshot: Snapshot, page: Page[Memory], via: Mapping[str, str], args: argparse.Namespace
) -> None:
    states = standings(snapshot, page.items, today(args))
    if args.format == "json":
        rows = [memory_json(m, states[m.id]) | {"via": via.get(m.id)} for m in page.items]
        print_json({"memories": rows, **paging(page)})
        return
    width = min(max((len(memory.id) for memory in page.items), default=0), _WIDEST_ID)
    for memory in page.items:
        state = states[memory.id]
        word, style = _condition(memory, state)
        relation = f"  ({via[memory.id]})" if memory.id in via else ""
        # Ids come after the columns of fixed width, since a section's can be of any length.
        names = paint(f"{one_line(memory.id):{width}}", "cyan"), one_line(memory.title + relation)
        print(f"{state.freshness:4.0%}", paint(f"{word:10}", style), *names, sep="  ")
    more = f"; page {page.page} of {page.pages} (--page N)" if page.pages > 1 else ""
    note(counted(page.total, "memory", "memories") + more)


def paging(page: Any) -> dict[str, int]:
    return {"page": page.page, "pages": page.pages, "total": page.total}


def _condition(memory: Memory, state: Standing) -> tuple[str, Style]:
    if memory.retired:
        return memory.status, "dim"
    if state.expired or state.overdue:
        return "expired" if state.expired else "overdue", "yellow"
    return ("verified", "green") if state.verified else ("unverified", "dim")


def _details(memory: Memory, state: Standing) -> dict[str, str]:
    age = f"{'' if state.certain else 'at least '}{counted(state.age, 'day')} since {state.since}"
    held_back = " (withheld from retrieval)" if withheld(memory) else ""
    return {
        "id": memory.id,
        "key": memory.key if memory.key and memory.key != memory.id else "",
        "file": f"{memory.file}:{memory.line}",
        "version": memory.version,
        "summary": memory.summary if memory.summary not in memory.body else "",
        "kind": f"{memory.lifespan} {memory.type}, {memory.status}",
        "weighs": f"{memory.trust} trust, severity {memory.severity}{held_back}",
        **{name: ", ".join(entries) for name, entries in memory.scope._asdict().items()},
        "relations": ", ".join(" ".join(relation) for relation in memory.relations),
        "state": f"{_condition(memory, state)[0]}, {state.freshness:.0%} fresh, {age}",
        "review by": str(memory.review_by or ""),
        "author": memory.author or "",
        # A section's author is whoever committed it, though an assistant wrote it.
        "origin": "written by an assistant" if memory.origin == "assistant" else "",
        "editor": memory.editor if memory.editor and memory.editor != memory.author else "",
    }
