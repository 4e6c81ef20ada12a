"""The memory relies on a dependency or workspace package that every manifest has dropped.

The rule starts from the diffs of the manifests, and looks for each dropped name in memories
that are older than the drop: in code spans, commands and imports, and in plain prose.

    Background jobs run on GoodJob.

is a contradiction once `good_job` leaves the Gemfile and the code. A name that is also an
ordinary word counts in prose only where the sentence treats it as a tool. A name that code or
settings still use, as a service's does when its client library goes, is left alone, as is a module
that go.mod still lists as indirect. A word of prose whose package is still locked is a suspect,
as is a package that left with several others for one that may bundle them.

It cannot see a package that is called by another name than its own.
"""

import re
from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from ...codebase.code import Code, shared
from ...codebase.history import Change
from ...codebase.manifests.formats import is_lock
from ...codebase.manifests.index import is_sample, manifests
from ...codebase.manifests.model import Requirement
from ...codebase.manifests.names import fold, spellings
from ...codebase.manifests.timeline import Tenure, reach, tenures
from ..case import Case
from ..packages.mentions import is_put_to_use, named_among
from ..packages.traces import lives_on, package_names
from ..packages.version_sources import Source, resolved
from ..paths.claims import has_file_ending
from ..reading.stance import is_qualified
from ..reading.statement import Mention
from ..verdicts import Broken, Verdict

_BUNDLE = 3
_NO_WORD = re.compile(r"[a-z][A-Z]|[A-Za-z][_/.\d]")
_MID_SENTENCE = re.compile(r"(?:\b[a-z]+,? |[(,] ?|: +)$")
_STACK = re.compile(r"stack|dependenc|librar|technolog|tooling|framework|\bdeps\b", re.IGNORECASE)
_NEIGHBOURS = re.compile(r"([\w-]+)\s?(?:[,+&/]|\band)\s*\0|\0\s*(?:[,+&/]|and\b)\s*([\w-]+)")


class _Drop(NamedTuple):
    tenure: Tenure
    change: Change
    # Since when some manifest had it.
    start: int


def check(case: Case) -> Iterator[Verdict]:
    if not case.statements:
        return
    code = case.code
    since = reach(code, case.born(case.statements[-1].span(0, 0)))
    drops = _drops(code, since)
    present = package_names(code) if drops else set[str]()
    for mention, name in named_among(case, drops, present) if drops else ():
        drop = drops[name]
        written = case.first_written(mention)
        if written >= drop.change.position or not _means_a_package(
            mention, drop.tenure.name, present
        ):
            continue
        if not any(lives_on(code, name) for name in {drop.tenure.name, mention.text}):
            # Another package may bring it along, which a word of prose may well be telling of.
            brought = mention.form != "span" and _is_locked(code, drop.tenure)
            sure = written >= drop.start and not brought and not is_qualified(mention)
            yield _broken(case, mention, drop, sure and not _may_be_bundled(code, drop, since))


def _may_be_bundled(code: Code, drop: _Drop, since: int) -> bool:
    """Whether many left for one or two new ones, with no lock file to show what those bring."""
    path, position = drop.change.path, drop.change.position
    stays = [s for each in tenures(code, since).values() for s in each if s.path == path]
    stays = [stay for stay in stays if stay.kind == "dependency"]
    came = sum(stay.start == position for stay in stays)
    left = sum(stay.end == drop.change for stay in stays)
    if not 0 < _BUNDLE * came <= left:
        return False
    return _is_locked(code, drop.tenure) or not any(map(is_lock, code.children(dirname(path))))


def _is_locked(code: Code, tenure: Tenure) -> bool:
    return bool(resolved(code, Source(tenure.path, Requirement(tenure.name, "", tenure.line), [])))


@shared
def _drops(code: Code, since: int) -> dict[str, _Drop]:
    """By each spelling that nothing present answers to."""
    drops: dict[str, _Drop] = {}
    # What go.mod marks as indirect is still there to import.
    indirect = (r for manifest in manifests(code).values() for r in manifest.resolved)
    kept = package_names(code).union(*(spellings(requirement.name) for requirement in indirect))
    for name, stays in tenures(code, since).items():
        stays = [s for s in stays if s.kind in ("dependency", "package") and not is_sample(s.path)]
        start = min((stay.start for stay in stays), default=0)
        ended = [_Drop(stay, stay.end, start) for stay in stays if stay.end]
        if len(ended) < len(stays):
            kept |= spellings(name)
        elif ended:
            last = max(ended, key=lambda d: (d.change.position, d.tenure.kind == "package"))
            drops |= dict.fromkeys(spellings(name), last)
    return {name: drop for name, drop in drops.items() if name not in kept and len(name) > 2}


def _means_a_package(mention: Mention, package: str, present: set[str]) -> bool:
    """As opposed to the English word: "wait a moment", "Requests are limited"."""
    text, before = mention.text, mention.before
    if has_file_ending(text) and not package.lower().endswith(text.lower()):
        return False
    if mention.form == "span":
        # `WebFetch` is a name in code, and no way to write `@vendor/web-fetch`.
        if "/" in package and "/" not in text and text not in package:
            return False
        return not text.isupper() or text == package
    # "TypeScript SDK" is spelt like the end of `@vendor/typescript-sdk`, and is plain English.
    whole = " " not in text and fold(text) == fold(package)
    capital = text[0].isupper() and _MID_SENTENCE.search(before)
    if whole and (capital or _NO_WORD.search(text)):
        return True
    statement = mention.statement
    around = _NEIGHBOURS.finditer(f"{before[-40:]}\0{mention.after[:40]}")
    listed = any(fold(match[1] or match[2]) in present for match in around)
    labels = [before.partition(":")[0] if ":" in before else ""]
    if not any(map(str.isalnum, before)):
        labels += [parent.prose for parent in statement.parents()]
    return listed or is_put_to_use(mention) or any(map(_STACK.search, labels))


def _broken(case: Case, mention: Mention, drop: _Drop, sure: bool) -> Broken:
    tenure, change, _ = drop
    successor = tenure.successor
    if successor and fold(successor) not in package_names(case.code):
        successor = None
    renamed = tenure.kind == "package" and successor
    if renamed:
        message = f"the package `{tenure.name}` was renamed `{successor}` in {change.path}"
    elif tenure.kind == "package":
        message = f"the package `{tenure.name}` is gone from {change.path}"
    else:
        message = f"`{tenure.name}` is no longer a dependency: it left {change.path}"
    evidence = case.quote_removed(change, tenure.line, "as it was")
    fixable = bool(renamed) and mention.text == tenure.name
    return Broken(mention, message, change.position, successor, fixable, evidence, sure)
