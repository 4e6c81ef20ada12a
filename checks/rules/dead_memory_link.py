"""A link to another memory leads nowhere, or to one that was retired.

Checks Serena's `mem:name`, `[[wikilinks]]` in memvet's and doctrine's stores, and relations.

    For releases read `mem:bottling_day`.    (now mem:ops/bottling_day)

A target that was moved or deleted is a contradiction. One that is retired, or never existed, is a
suspect. A doctrine store may link to memories that ship with doctrine and are in no clone, so there
a link that never resolved is reported only when a key is spelled much like it.
"""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from ..case import Case
from ..paths.moves import present_place
from ..reading.stance import stance
from ..reading.statement import Mention
from ..verdicts import Broken, Doubted, Holds, Unresolved, Verdict

_SERENA_LINK = re.compile(r"mem:(?!global/)([\w./-]+)")
_WIKILINK = re.compile(r"\[\[([^\s\[\]|#]+)(?:[|#][^\[\]]*)?\]\]")
# Where each store keeps the memory of a given key.
_HOMES = {"doctrine": (".doctrine/memory/items", ""), "memvet": (".memvet/memories", ".md")}


def check(case: Case) -> Iterator[Verdict]:
    for mention in case.mentions:
        if mention.form == "span" and (link := _SERENA_LINK.fullmatch(mention.text)):
            yield _serena(case, mention, link[1])
    if case.memory.source not in _HOMES:
        return
    links = [
        statement.span(*link.span(1))
        for statement in case.statements
        if statement.kind != "code"
        for link in _WIKILINK.finditer(statement.prose)
    ]
    relations = [d.mentions[0] for d in case.declarations if d.language == "relation"]
    for mention in (*links, *relations):
        if case.memory.source == "memvet" or mention.text.startswith(("mem.", "mem_")):
            yield _stored(case, mention)


def _serena(case: Case, mention: Mention, name: str) -> Verdict:
    store = f"{case.memory.folder}/.serena/memories/".lstrip("/")
    path = f"{store}{name.removesuffix('.md')}.md"
    if case.code.is_file(path):
        return Holds(mention)
    if not (deletion := case.code.deletion(path)):
        known = case.code.exists(store.rstrip("/")) and stance(mention) != "example"
        return Doubted(mention, f"there is no memory `{name}`") if known else Unresolved(mention)
    target = present_place(case.code, path) or ""
    if not target.startswith(store):
        return Broken(mention, f"the memory `{name}` no longer exists", deletion.position)
    new_name = target.removeprefix(store).removesuffix(".md")
    message = f"the memory `{name}` is now `{new_name}`"
    return Broken(mention, message, deletion.position, f"mem:{new_name}", True)


def _stored(case: Case, mention: Mention) -> Verdict:
    key = mention.text
    if target := case.neighbours.find(key):
        # A relation to a retired memory is how a successor records what it replaced.
        if not target.retired or mention.statement.kind == "declaration":
            return Holds(mention)
        return Doubted(mention, f"the memory `{key}` is {target.status}", fact=target.status)
    folder, ending = _HOMES[case.memory.source]
    if deletion := case.code.deletion(f"{folder}/{key}{ending}"):
        return Broken(mention, f"the memory `{key}` no longer exists", deletion.position)
    keys = [name.removesuffix(ending) for name in case.code.children(folder)]
    near = next(iter(get_close_matches(key, keys, 1, 0.9)), None)
    if case.memory.source == "doctrine" and (not near or key.startswith("mem_")):
        return Unresolved(mention)
    return Doubted(mention, f"there is no memory `{key}`", replacement=near)
