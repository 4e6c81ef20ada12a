"""A name is no longer in the file, module or class where the memory puts it.

The place comes from a qualifier (`billing::refund`, `Invoice.total`), from `path::name`, or from
the sentence ("`refund` in `billing.py`", or a row that opens with the file). That place must have
defined the name once.

    `XSearch` is in `models/xai.py`.    (it only imports it now)

A re-export or an inherited member keeps a qualified use true, but not "is in". Where a file only
used the name, or merely shares a sentence with it, its loss is a suspect. So is that of a member
which outlived its owner.
"""

import re
from collections.abc import Iterator

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_program, is_test
from ...codebase.history import Change
from ...codebase.languages import can_parse
from ...codebase.words import line_of
from ..case import Case
from ..symbols.claims import NameClaim
from ..symbols.parts import definitions_in, part_of
from ..symbols.past import Loss, lost_definition, lost_use, successor
from ..symbols.resolution import Named, belongs, is_home, named_in_files
from ..symbols.spelling import parts_of
from ..symbols.uses import (
    MAX_FILES,
    definitions,
    names_a_module,
    presence,
    presence_in,
    presence_now,
    removals_from,
)
from ..verdicts import Broken, Doubted, Holds, Verdict

_WHOLESALE = re.compile(rb"^(?:pub\S* use \S+::\*|export \* from|from \S+ import \*)", re.MULTILINE)
_KIND_WORD = re.compile(r"\s*(?:enum|class|struct|trait|interface|type|function|method|constant)\b")


def check(case: Case) -> Iterator[Verdict]:
    for named in case.once(named_in_files):
        claim = named.claim
        if (
            named.file
            and (claim.alone or claim.distinctive)
            and not is_home(named.file, claim.name)
        ):
            yield from _in_file(case, named, named.file)
        if claim.qualifier and (claim.alone or claim.qualifier[0].isupper()):
            yield from _qualified(case, claim, claim.qualifier)


def _in_file(case: Case, named: Named, path: str) -> Iterator[Verdict]:
    code, claim = case.code, named.claim
    still_used = presence_now(code, path, claim.name) != "none"
    if still_used and (named.tie != "defined" or _may_define(code, path, claim.name)):
        yield Holds(claim.mention)
        return
    since = case.first_written(claim.mention)
    changes = removals_from(code, (path,), claim.name, case.born(claim.mention))
    later = [change for change in changes if change.position > since]
    if loss := lost_definition(code, claim.name, changes if named.tie == "defined" else later):
        elsewhere = [d for d in definitions(code, claim.name) or () if d.path != path]
        if not still_used or elsewhere:
            meant = claim.distinctive or claim.called or _KIND_WORD.match(claim.mention.after)
            sure = named.tie == "defined" or (named.tie == "about" and claim.alone and bool(meant))
            sure = sure and claim.mention.statement.kind != "code"
            yield _moved(case, claim, loss, f"`{path}`")._replace(sure=sure)
    elif still_used or not claim.distinctive or definitions(code, claim.name) in (None, []):
        return
    elif change := lost_use(code, claim.name, later):
        line = line_of(code.content(path, change.old), claim.name) or 1
        evidence = case.quote_removed(change, line, "its last use there")
        message = f"`{path}` no longer mentions `{claim.name}`"
        yield Broken(claim.mention, message, change.position, evidence=evidence, sure=False)
    elif named.tie == "defined" and can_parse(path):
        for other, _, definition in (definitions(code, claim.name) or [])[:1]:
            evidence = case.quote(other, definition.line, "defined here")
            yield Doubted(claim.mention, f"`{claim.name}` is not in `{path}`", evidence=evidence)


@shared
def _may_define(code: Code, path: str, name: str) -> bool:
    part = part_of(code, path, code.blob(path) or "", name)
    return bool(part.definitions) or part.incomplete


def _lacking_owners(code: Code, name: str, qualifier: str) -> set[str] | None:
    """The files that define the qualifier. None if it may well still have the name."""
    owners = [d for d in definitions(code, qualifier) or () if d.definition.kind != "function"]
    places = {owner.path for owner in owners}
    homes = [p for p in code.files_with(name) if is_home(p, qualifier) or p in places]
    if len(homes) > MAX_FILES or any(_provides(code, p, name, qualifier) for p in homes):
        return None
    # A namesake in a language without a grammar here may be the one that is meant.
    if any(is_program(p) and not can_parse(p) for p in code.files_with(f"{qualifier} {name}")):
        return None
    members = definitions(code, name, qualifier)
    if members is None or any(belongs(member, qualifier) for member in members):
        return None
    inherits = any(owner.definition.bases for owner in owners)
    return None if inherits and presence(code, name) == "code" else places


@shared
def _removals_within(code: Code, name: str, qualifier: str, since: int) -> list[Change]:
    """From the qualifier's files, unless they still have the name."""
    if (places := _lacking_owners(code, name, qualifier)) is None:
        return []
    homes = (qualifier, "_".join(parts_of(qualifier)))
    return [
        change
        for change in code.removals(name, since)
        if change.path in places or any(is_home(change.path, home) for home in homes)
    ]


def _qualified(case: Case, claim: NameClaim, qualifier: str) -> Iterator[Verdict]:
    code = case.code
    changes = _removals_within(code, claim.name, qualifier, case.born(claim.mention))
    loss = lost_definition(code, claim.name, changes, lambda defined: belongs(defined, qualifier))
    if loss and not _takes_everything(code, loss.change.path):
        # After a dot, a word in lower case may be a variable that is named like the module.
        dotted = claim.mention.statement.text[claim.mention.start - 1] == "."
        is_variable = dotted and qualifier[0].islower()
        # If the owner went too, the member may have stayed with whatever stands for it now.
        elsewhere = is_variable or _owner_went_too(code, qualifier, loss)
        sure = not elsewhere or presence(code, claim.name) == "none"
        sure = sure and not _may_be_bound(code, claim.name, qualifier)
        moved = _moved(case, claim, loss, f"`{qualifier}`")
        # A sample still shows its pattern when a name in it has gone, unless it imports that.
        shows_a_pattern = claim.in_sample and not (claim.imported or moved.replacement)
        yield moved._replace(sure=sure and not shows_a_pattern)


def _may_be_bound(code: Code, name: str, qualifier: str) -> bool:
    """Whether a program has the owner, and the name in quotes, as native bindings do."""
    paths = [p for p in code.files_with(f"{qualifier} {name}") if is_program(p) and not is_test(p)]
    return any(f'"{name}"'.encode() in code.content(path) for path in paths[:MAX_FILES])


def _owner_went_too(code: Code, qualifier: str, loss: Loss) -> bool:
    if qualifier not in loss.defined.definition.owners:
        return not names_a_module(code, qualifier)
    return presence_in(code, loss.change.path, loss.change.new, qualifier) == "none"


def _provides(code: Code, path: str, name: str, qualifier: str) -> bool:
    """A module provides whatever it mentions; a class, what its file does not give to another."""
    if is_home(path, qualifier):
        return presence_in(code, path, code.blob(path), name) != "none"
    found = definitions_in(code, path, code.blob(path), name)
    if found:
        return any(belongs(defined, qualifier) for defined in found)
    return presence_in(code, path, code.blob(path), name) != "none"


def _takes_everything(code: Code, path: str) -> bool:
    return bool(code.blob(path) and _WHOLESALE.search(code.content(path)))


def _moved(case: Case, claim: NameClaim, loss: Loss, place: str) -> Broken:
    mention, position = claim.mention, loss.change.position
    kind = loss.defined.definition.kind
    namesakes = [d for d in definitions(case.code, claim.name) or () if d.definition.kind == kind]
    if len(namesakes) == 1:
        path, _, definition = namesakes[0]
        message = f"`{claim.name}` is no longer in {place}; the only one is in `{path}`"
        evidence = case.quote(path, definition.line, "defined here")
        return Broken(mention, message, position, evidence=evidence, fact=path)
    # With namesakes elsewhere, it has more likely moved than become something half like it.
    if (heir := successor(case.code, loss)) and (heir.proven or not namesakes):
        path, _, definition = heir.defined
        message = f"`{claim.name}` of {place} is now `{definition.name}`"
        evidence = case.quote(path, definition.line, "its successor")
        fixable = heir.proven and path == loss.change.path
        return Broken(mention, message, position, definition.name, fixable, evidence)
    evidence = case.quote_removed(loss.change, loss.defined.definition.line, "its last definition")
    return Broken(mention, f"`{claim.name}` is no longer in {place}", position, evidence=evidence)
