"""A link or a quoted title points at a heading that the document no longer has.

    See [releases](docs/process.md#cutting-a-release).
    See AGENTS.md "Adding a Command".

An earlier version of the document must have had the heading. If the same commit put another in
its place, that one is offered.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote

from ...codebase.filetypes import suffix_of
from ..case import Case
from ..findings import Evidence
from ..paths.resolution import resolved_paths
from ..reading.statement import Mention
from ..verdicts import Broken, Holds, Unresolved, Verdict

_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(.+)|^(.+)\n(?:=+|-{3,})$", re.MULTILINE)
_NAMED_ANCHOR = re.compile(r"""(?:\b(?:id|name)=["']|\{ ?#)([\w-]+)""")
_QUOTED = re.compile(r'["“]([A-Z][^"“”\n]{5,80})["”]')
_MAX_VERSIONS = 300


def check(case: Case) -> Iterator[Verdict]:
    for resolved in case.once(resolved_paths):
        claim, document = resolved.claim, resolved.present[0] if resolved.present else ""
        if len(resolved.present) != 1 or suffix_of(document) not in ("md", "mdx", "mdc"):
            continue
        if claim.anchor:
            yield _judge(case, claim.anchor, document, is_anchor=True)
        elif title := _QUOTED.search(claim.mention.after[:100]):
            start = claim.mention.end
            quoted = claim.mention.statement.span(start + title.start(1), start + title.end(1))
            if not isinstance(verdict := _judge(case, quoted, document), Unresolved):
                yield verdict


def _judge(case: Case, mention: Mention, document: str, is_anchor: bool = False) -> Verdict:
    wanted = re.sub(r"-\d+$", "", unquote(mention.text)) if is_anchor else mention.text
    text = case.code.text(document)
    # Sites differ in how they make anchors, so only letters and digits are compared.
    keys = {_key(wanted), _key(unquote(mention.text))}
    if keys & _targets(text).keys() or (not is_anchor and _key(wanted) in _key(text)):
        return Holds(mention)
    later = _targets(text)
    versions = case.code.versions(document)[-_MAX_VERSIONS:]
    for older, newer in reversed(list(pairwise(versions))):
        earlier = _targets(case.code.text(older.path, older.new))
        if lost := next((key for key in keys if key in earlier), None):
            heading = _successor(lost, list(earlier), later, _targets(text))
            replacement = heading and (_slug(heading) if is_anchor else heading)
            message = f"`{document}` no longer has the heading “{earlier[lost]}”"
            return Broken(mention, message, newer.position, replacement, False, Evidence(document))
        later = earlier
    return Unresolved(mention)


def _successor(
    lost: str, earlier: list[str], later: dict[str, str], present: dict[str, str]
) -> str | None:
    """The new heading that stands where the lost one stood, in an outline of the same length."""
    key = list(later)[earlier.index(lost)] if len(earlier) == len(later) else None
    return present.get(key) if key and key not in earlier else None


def _targets(text: str) -> dict[str, str]:
    titles = [re.sub(r"\]\([^)]*\)", "", a or b).strip(" #") for a, b in _HEADING.findall(text)]
    return {_key(title): title for title in (*titles, *_NAMED_ANCHOR.findall(text))}


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold())


def _slug(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
