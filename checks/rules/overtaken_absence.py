"""The memory says that something does not exist, and it has been added since.

    `allotment/waitlist.py` does not exist yet.    (it does now)

The file or definition must have been absent when the line was written. "There is no `x`" about a
name may speak of one class only, so that is a suspect; so is a plan ("will add", "not yet") whose
file or name has arrived.
"""

import re
from collections.abc import Iterator

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_test
from ..case import Case
from ..findings import Evidence
from ..paths.resolution import resolved_paths
from ..reading.stance import stance
from ..reading.statement import Mention
from ..symbols.claims import name_claims
from ..symbols.parts import Defined
from ..symbols.uses import added_at, definitions
from ..verdicts import Contradicted, Verdict

# Where the sentence goes on to say in what sense, as in "no `mod.rs` files in new modules".
_OUTRIGHT = re.compile(
    r"[\ufffc\s]*+(?:$|[;.,:)—–]|yet\b|(?:\w+\s+)?(?:does|do|is|has)(?: not|n't))"
)
_EXISTENCE = re.compile(r"\bthere (?:is|are)|there's|\bexist|\byet\b", re.IGNORECASE)
_AWAITED = re.compile(r"\b(?:not yet|planned|will|todo|deferred|to be)\b", re.IGNORECASE)


def check(case: Case) -> Iterator[Verdict]:
    for resolved in case.once(resolved_paths):
        mention, anchored = resolved.claim.mention, {r.path for r in resolved.readings}
        if resolved.present and resolved.present[0] in anchored and _says_absent(mention):
            yield from _path(case, mention, resolved.present[0])
    for claim in case.once(name_claims):
        if claim.alone and claim.distinctive and _says_absent(claim.mention):
            found = [d for d in definitions(case.code, claim.name) or () if not is_test(d.path)]
            if len(found) == 1:
                yield from _name(case, claim.mention, found[0])


def _says_absent(mention: Mention) -> bool:
    attitude = stance(mention)
    awaited = attitude == "planned" and _AWAITED.search(mention.before[-40:] + mention.after[:40])
    return bool(awaited or (attitude == "denied" and _speaks_of_existence(mention)))


def _speaks_of_existence(mention: Mention) -> bool:
    return bool(_EXISTENCE.search(mention.before[-30:] + mention.after[:40]))


def _outright(mention: Mention) -> bool:
    return stance(mention) == "denied" and bool(_OUTRIGHT.match(mention.after))


def _path(case: Case, mention: Mention, path: str) -> Iterator[Contradicted]:
    if added := _arrival(case.code, path, case.line_written(mention)):
        evidence = Evidence(path, note="added since")
        message = f"`{path}` exists now"
        yield Contradicted(mention, message, added, None, False, evidence, _outright(mention))


@shared
def _arrival(code: Code, path: str, after: int) -> int | None:
    changes = code.changes(path) if code.is_file(path) else code.changes_under(path)[:1]
    added = [change.position for change in changes if change.old is None]
    return added[-1] if added and added[-1] > after and not code.blob_at(path, after) else None


def _name(case: Case, mention: Mention, defined: Defined) -> Iterator[Contradicted]:
    if added := added_at(case.code, defined, case.line_written(mention)):
        evidence = case.quote(defined.path, defined.definition.line, "added since")
        sure = _outright(mention) and (not defined.definition.owners or "yet" in mention.after[:40])
        message = f"`{mention.text}` exists now"
        yield Contradicted(mention, message, added, evidence=evidence, sure=sure)
