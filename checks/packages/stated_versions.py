"""The versions that a statement gives, and how firmly it says that the project has them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...codebase.manifests.names import fold
from ...codebase.manifests.versions import Version, as_version
from ..reading.statement import CODE_MASK, Mention, Statement

# declared: a line of a stack list, or a requirement of the project. passing: told on the way to
# something else. observed: the subject of a remark on how that version behaves.
Firmness = Literal["declared", "passing", "observed"]


class StatedVersion(NamedTuple):
    # The digits alone.
    mention: Mention
    version: Version
    # A lowest version: "1.21+", ">=3.9", the start of a range.
    floor: bool
    # What it may be the version of, longest first: each as written, and where that starts.
    subjects: list[tuple[str, int]]


_NUMBER = re.compile(r"(?<![\d.])(?:(?<=\bv)|(?<!\w))\d{1,4}(?:\.\d{1,4}){0,3}(?!\w|\.\d)", re.A)
_NAME = r"[@.]?[A-Za-z][\w./#-]*+"
_LINK = re.compile(
    r"(?:[\s:|(\"'=@]|\b(?:version|toolchain|SDK|runtime|is|pinned (?:to|at))\b)*+"
    r"(?P<operator>>=?|≥|[~^][>=]?)?\s?v?$",
    re.IGNORECASE,
)
_SUBJECT = re.compile(rf"(?<![\w./@#-])(?:{_NAME} ){{0,2}}{_NAME}$", re.ASCII)
_FLOOR = re.compile(
    r"(?:\.[x*])*+(?:\+|\s?(?:(?:or|and) (?:newer|later|higher|above|up|greater)\b|以上|以降"
    r"|(?:[–/-]|to |through |or |and |, )\s?v?\d[\d.]*+))",
    re.IGNORECASE,
)
_LOWEST = re.compile(r"minimum|\bmin\b|at least|msrv", re.IGNORECASE)
_QUANTITY = re.compile(
    r"%|\s?(?:[mµn]?s|[kmg]i?b|px|secs?|mins?|(?:second|minute|hour|day|time|line|level)s?)\b", re.I
)
_SYNONYMS = {
    **dict.fromkeys(("nodejs", "enginesnode"), "node"),
    **dict.fromkeys(("cpython", "python3"), "python"),
    **dict.fromkeys(("msrv", "rustversion", "rustc"), "rust"),
    **dict.fromkeys(("jdk", "openjdk"), "java"),
    **dict.fromkeys(("net", "netcore", "aspnetcore"), "dotnet"),
    "golang": "go",
    "postgresql": "postgres",
}
_OF_ANOTHER_TIME = re.compile(
    r"\b(?:since|from|as of|until|before|after|prior to|than|to|pre|post|for|under|against|like"
    r"|(?<!written )(?<!built )(?<!pinned )in|(?<!built )(?<!runs )(?<!based )on|if|when|vs|not"
    r"|starting (?:with|at)|latest|below|above)[\s(-]+$"
    r"|\b(?:upgrad|migrat|bump|tested|verified|confirmed|observed|proven|introduced|added)",
    re.IGNORECASE,
)
_OF_A_FEATURE = re.compile(
    r"[\s)]*+(?:\w++ )?(?:syntax|features?|releases?|changelog|docs|style|idioms?|APIs?|support"
    r"|compat\w*|only)\b",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"['’]s|\s++(?:ha[sd]|adds|does|can|will|ships|supports|requires|needs|uses|makes|allows|drops"
    r"|changes|removes|deprecates|introduces|breaks|emits|returns|provides|brings|is (?!required"
    r"|pinned|used|installed|the)|(?!required|installed|pinned|based|needed)[a-z]{3,}ed)\b"
)
_TOPIC = re.compile(
    r"stack|tech|require|prerequisite|version|language|runtime|environment|setup|dependenc|tool"
    r"|framework|backend|frontend|platform|minimum|target|overview|database|package manager|about",
    re.IGNORECASE,
)
_DECLARES = re.compile(
    r"(?:\b(?:requires?|needs?|targets?|targeting|supports?|supporting|uses|minimum|supported"
    r"|(?:built|written|runs|based) (?:with|in|on)|is an?)"
    r"|^\W*(?:use|an?|install|ensure|make sure))\s++$",
    re.IGNORECASE,
)
_OWN_SUBJECT = re.compile(
    r"^\W*(?:(?:the )?\w+\W*)?$"
    r"|\b(?:project|package|repo\w*|codebase|app\w*|module|library|crate|we|you)\b",
    re.IGNORECASE,
)
_COMPLETE = re.compile(
    r"\s*+(?:$|[^\w\s]|\b(?:required|installed|minimum|with|and|is|are|for|via|using|LTS|project"
    r"|app\w*|monorepo|module|workspace|edition|toolchain|SDK|runtime|backend|frontend|CLI"
    r"|client|server|library|framework|components|database)\b)",
    re.IGNORECASE,
)
_FEATURE_TOPIC = re.compile(r"\b(?:features?|modern|new in|what's new|idioms?)\b", re.IGNORECASE)
# The rest is left out, so it only shows a form.
_ELIDED = re.compile(r"\S*?(?:\.\.\.|…)")
_REACH = 80


def stated_versions(statement: Statement) -> Iterator[StatedVersion]:
    if statement.kind == "code" or not _NUMBER.search(statement.text):
        return
    text = _plain(statement)
    for number in _NUMBER.finditer(text):
        start, end = number.span()
        offset = max(start - _REACH, 0)
        link = _LINK.search(text, offset, start)
        subject = link and _SUBJECT.search(text, offset, link.start())
        if not link or not subject or subject[0].endswith(".") or _QUANTITY.match(text, end):
            continue
        starts = [subject.start() + word.start() for word in re.finditer(r"\S+", subject[0])]
        names = [(text[at : subject.end()], at) for at in starts]
        floor = (link["operator"] or " ")[0] in ">≥" or bool(_FLOOR.match(text, end))
        column = statement.parent.prose if statement.kind == "row" and statement.parent else ""
        floor = floor or bool(_LOWEST.search(f"{column} {text[offset : end + 12]}"))
        yield StatedVersion(statement.span(start, end), as_version(number[0]), floor, names)


def usual_name(written: str, version: Version) -> str:
    name = fold(written.removeprefix("requires-"))
    name = _SYNONYMS.get(name, name)
    return "edition" if name == "rust" and version[0] > 2000 else name


def firmness(stated: StatedVersion, name_start: int, of_tool: bool) -> Firmness | None:
    """None if the statement tells of another time, of a feature, or is part of a command."""
    statement, text = stated.mention.statement, _plain(stated.mention.statement)
    lead = statement.prose[max(name_start - 2 * _REACH, 0) : name_start].rpartition(";")[2]
    floor = _FLOOR.match(text, stated.mention.end)
    rest = text[floor.end() if floor else stated.mention.end :][:_REACH].removeprefix(".x")
    if _ELIDED.match(rest):
        return None
    if lead.endswith(CODE_MASK) or _OF_ANOTHER_TIME.search(lead) or _OF_A_FEATURE.match(rest):
        return None
    if (verb := _DECLARES.search(lead)) and (_COMPLETE.match(rest) or verb[0].startswith("is")):
        subject = lead[: verb.start()]
        if CODE_MASK not in subject and _OWN_SUBJECT.search(subject):
            return "declared"
        return "passing" if verb[0].startswith("is") else "observed"
    if text.startswith("MSRV", name_start) and _COMPLETE.match(rest):
        return "declared"
    if _REMARK.match(rest) or not _COMPLETE.match(rest):
        return "observed"
    if lead.rstrip().endswith("(") and "required" not in rest:
        return _in_brackets(lead, of_tool)
    return _by_place(statement, lead)


def _in_brackets(lead: str, of_tool: bool) -> Firmness | None:
    """As in "Backend (Go 1.25)", which declares, and "Use `synctest` (Go 1.25)", which dates."""
    if CODE_MASK in lead or len(lead.rpartition(":")[2].split()) > 3:
        return None
    if _TOPIC.search(lead):
        return "declared"
    return None if of_tool else "passing"


def _by_place(statement: Statement, lead: str) -> Firmness:
    """For a version that no verb goes with."""
    topics = [parent.prose for parent in statement.parents() if len(parent.prose.split()) <= 8]
    label, colon, items = lead.replace("|", ":").lstrip(" :").partition(":")
    if statement.kind == "heading" or any(map(_FEATURE_TOPIC.search, topics)):
        return "observed"
    on_topic = any(map(_TOPIC.search, [label if colon else "", *topics]))
    earlier = (items if colon else lead).strip()
    listed = not earlier or (earlier.endswith((",", "+", "/", "and", "with")) and on_topic)
    return "declared" if listed and (on_topic or not colon) else "passing"


def _plain(statement: Statement) -> str:
    """The prose with its inline code put back."""
    pairs = zip(statement.prose, statement.text, strict=True)
    return "".join(raw if shown == CODE_MASK else shown for shown, raw in pairs)
