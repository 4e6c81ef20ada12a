"""The memory forbids a dependency that has been added since.

    Do not add `lodash`.

is a contradiction once a later commit puts `lodash` in a manifest that the memory governs.
Either the ban or the dependency has to go. A preference ("use vitest, not jest") is a suspect.

A ban with a limit ("not in the client", "never directly") is left alone, as is one on a package
that was already there when the ban was written.
"""

import re
from collections.abc import Iterator

from ...codebase.code import Code, shared
from ...codebase.manifests.index import is_sample, manifests
from ...codebase.manifests.names import fold, spellings
from ...codebase.manifests.timeline import reach, tenures
from ..case import Case
from ..packages.mentions import named_among
from ..reading.statement import CODE_MASK, Mention
from ..verdicts import Contradicted, Verdict

_ITEM = rf"[`\s]*+[\w@./{CODE_MASK}-]++[`\s]*+"
_AND = r"(?:,\s*+(?:(?:or|and|nor)\b)?|(?:or|and|nor)\b)"
_VERB = r"(?:use|add|install|introduce|import|depend on|bring in|pull in)"
_FORBIDS = (
    rf"(?:(?:do not|don['’]t|never|must not|should not) (?:ever )?{_VERB}(?: or {_VERB})?"
    r"|avoid(?: using| adding)?|banned|forbidden|prohibited)"
)
_OPENING = r"(?:^|[;.(—–]|\s-)\W*+(?:(?:we|you|please|and|important|note|rule)\W++)?"
_EARLIER_ITEMS = rf"[:\s]++(?:the\s++)?(?:{_ITEM}{_AND}){{0,6}}[`\s]*+$"
_BAN = re.compile(rf"{_OPENING}(?:{_FORBIDS}|no){_EARLIER_ITEMS}", re.IGNORECASE)
_BAN_LIST = re.compile(rf"\W*+{_FORBIDS}(?: dependencies| libraries| packages)?\W*$", re.IGNORECASE)
_PREFERENCE = re.compile(rf"(?:,\s*not|\(not|instead of|rather than){_EARLIER_ITEMS}", re.I)
_UNLIMITED = re.compile(
    rf"[`\s]*+(?:{_AND}{_ITEM}){{0,6}}(?:(?:library|package|crate|gem|dependency)\s*+)?"
    r"(?:(?:here|anywhere|in this (?:project|repo\w*|codebase))\s*+)?"
    r"(?:$|[.;:!()—–]|-\s|,\s*+(?:use|prefer|we)\b)",
    re.IGNORECASE,
)
_LOOSELY = re.compile(r"\b(?:no|avoid)\s+$", re.IGNORECASE)
_EXCEPTION = re.compile(r"\b(?:unless|except|without|outside|only|until|if|when)\b", re.IGNORECASE)


def check(case: Case) -> Iterator[Verdict]:
    code = case.code
    declared = _declared(code)
    for mention, spelling in named_among(case, declared) if declared else ():
        outright = _is_banned(mention)
        if not (outright or _PREFERENCE.search(mention.before)) or _is_limited(mention):
            continue
        name = declared[spelling]
        in_prose = mention.form != "span" and bool(_LOOSELY.search(mention.before))
        # "No UI" is not about `vendor.toolkit:ui`, and "avoid globals" may be plain English.
        if in_prose and spelling != fold(name):
            continue
        outright = outright and not (in_prose and mention.text.isalpha() and mention.text.islower())
        stays = tenures(code, reach(code, case.born(mention)))[name]
        stays = [s for s in stays if s.kind == "dependency" and _governs(case, s.path)]
        written = case.line_written(mention)
        had = any(s.start <= written and (not s.end or s.end.position > written) for s in stays)
        if not had and (added := next((stay for stay in stays if not stay.end), None)):
            message = f"the memory rules out `{name}`, which {added.path} has since added"
            evidence = case.quote(added.path, added.line, "added here")
            # A package of its own may have rules of its own.
            sure = outright and added.path.rpartition("/")[0] in case.folders
            yield Contradicted(mention, message, added.start, None, False, evidence, sure, name)


@shared
def _declared(code: Code) -> dict[str, str]:
    names = sorted({r.name for manifest in manifests(code).values() for r in manifest.dependencies})
    return {spelling: name for name in names for spelling in spellings(name)}


def _is_banned(mention: Mention) -> bool:
    parent = mention.statement.parent
    leads_item = not any(map(str.isalnum, mention.before))
    listed = parent and leads_item and _BAN_LIST.match(parent.prose)
    # Emphasis marks leave runs of spaces behind.
    before = re.sub(" +", " ", mention.before)
    return mention.statement.kind != "code" and bool(listed or _BAN.search(before))


def _is_limited(mention: Mention) -> bool:
    around = mention.before + mention.after
    return not _UNLIMITED.match(mention.after) or bool(_EXCEPTION.search(around))


def _governs(case: Case, path: str) -> bool:
    """A ban for one folder says nothing of a manifest that other folders share."""
    folders = case.scoped_to or [case.memory.folder]
    return not is_sample(path) and any(f in ("", ".") or path.startswith(f"{f}/") for f in folders)
