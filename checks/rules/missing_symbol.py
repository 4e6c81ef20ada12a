"""A function, class, constant or field that the memory names was renamed or removed.

The syntax tree of an earlier commit must define the name, and no code may use it now. Comments,
changelogs and documents don't keep a name alive. Names count in code spans, in fenced blocks, and
in prose where they look like code.

    Price every shipment through `quoteParcel()`.    (now quoteShipment)

A rename is found by comparing bodies across the commit that broke the claim, and is fixable when
they are all but the same. A name that lives on in strings alone is a suspect, unless it is a type
that was renamed. Names that the project never defined, such as a library's, are not checked.
"""

import re
from collections.abc import Iterator

from ...codebase.filetypes import is_test
from ...codebase.languages import language_of
from ..case import Case
from ..symbols.bodies import cite
from ..symbols.claims import NameClaim, is_reference
from ..symbols.parts import Defined
from ..symbols.past import Loss, lost_definition, successor
from ..symbols.resolution import belongs, definition_of, named_in_files
from ..symbols.uses import names_a_module, presence
from ..verdicts import Broken, Holds, Unresolved, Verdict

# A sample that defines a name may be inventing it.
_DEFINING = re.compile(r"\b(?:def|fn|func|function|fun) $|^\s*(?:public|private|protected) [^=(]*$")


def check(case: Case) -> Iterator[Verdict]:
    code = case.code
    for named in case.once(named_in_files):
        claim = named.claim
        if not is_reference(claim):
            continue
        found = presence(code, claim.name)
        if found == "code":
            defined = definition_of(code, named) if claim.alone else None
            yield Holds(claim.mention, defined and cite(code, defined))
        elif names_a_module(code, claim.name):
            yield Holds(claim.mention)
        elif loss := lost_definition(
            code, claim.name, code.removals(claim.name, case.born(claim.mention)), _is_symbol
        ):
            yield from _lost(case, claim, loss, in_strings=found == "text")
        elif found == "text":
            yield Holds(claim.mention)
        elif claim.alone:
            yield Unresolved(claim.mention)


def _is_symbol(defined: Defined) -> bool:
    """A shell's variables are settings, often those of other programs."""
    return defined.definition.kind == "function" or language_of(defined.path) != "shell"


def _lost(case: Case, claim: NameClaim, loss: Loss, in_strings: bool) -> Iterator[Verdict]:
    mention, (change, (_, _, definition)) = claim.mention, loss
    written_first = case.first_written(mention) < change.position
    # A sample's own names can match an old definition by chance.
    if not written_first and (not claim.alone or is_test(change.path)):
        return
    foreign = claim.qualifier is not None and not belongs(loss.defined, claim.qualifier)
    # Only a member can follow a qualifier that is not its own: that is then a variable.
    if foreign and not definition.owners:
        return
    heir = successor(case.code, loss)
    renamed_type = bool(heir) and definition.kind in ("class", "enum", "type")
    if in_strings and not heir:
        return
    sure = (not in_strings or renamed_type) and not _DEFINING.search(mention.before)
    if not heir:
        evidence = case.quote_removed(change, definition.line, "its last definition")
        message = f"`{claim.name}` is no longer defined"
        yield Broken(mention, message, change.position, evidence=evidence, sure=sure)
        return
    path, _, new = heir.defined
    fixable = heir.proven and not foreign
    evidence = case.quote(path, new.line, "the same body" if heir.proven else "a similar body")
    message = f"`{claim.name}` was {'renamed to' if heir.proven else 'replaced by'} `{new.name}`"
    yield Broken(mention, message, change.position, new.name, fixable, evidence, sure)
