"""A function, class, constant or field that the memory names was renamed or removed.

The syntax tree of an earlier commit must define the name, and no code may use it now. Comments,
changelogs and documents don't keep a name alive. Names count in code spans, in fenced blocks, and
in prose where they look like code.

    Price every shipment through `quoteParcel()`.    (now quoteShipment)

A rename is found by comparing bodies across the commit that broke the claim, and is fixable when
they are all but the same, under the same owner and with as many parameters. A name that lives on in
strings alone is a suspect, unless it is a type that was renamed.

With no successor, these are suspects too: a common method such as `destroy`, a far field named
without its owner, a name that a sample uses without importing it, one in a sentence that denies or
supposes something, and one whose file now only wraps a library. Names that the project never
defined, or only overrode or copied in, are not checked. Nor is a name in a block of one language
held to a definition in another.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from ...codebase.code import Code
from ...codebase.filetypes import is_built, is_copied_in, is_test
from ...codebase.languages import language_of
from ...codebase.languages.model import Definition
from ..case import Case
from ..reading.stance import is_qualified
from ..symbols.bodies import cite
from ..symbols.claims import NameClaim, is_reference, is_stand_in, share_a_word
from ..symbols.parts import Defined
from ..symbols.past import Loss, lost_definition, may_have_gone_to_a_library, successor
from ..symbols.resolution import belongs, definition_of, named_in_files
from ..symbols.spelling import parts_of
from ..symbols.uses import definitions, ends_a_longer_name, names_a_module, presence
from ..values.settings import is_read_by_parts
from ..verdicts import Broken, Holds, Unresolved, Verdict

# A sample that defines a name may be inventing it.
_DEFINING = re.compile(
    r"\b(?:def|fn|func(?: \([^()]*\))?|function|fun) $|^\s*(?:public|private|protected) [^=(]*$"
)
_DATA_LANGUAGES = ("json", "jsonc", "yaml", "yml")
_OVERRIDE = re.compile(rb"\b[Oo]verride\b")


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
            code,
            claim.name,
            code.removals(claim.name, case.born(claim.mention)),
            partial(_is_own_symbol, case),
        ):
            yield from _lost(case, claim, loss, in_strings=found == "text")
        elif found == "text":
            yield Holds(claim.mention)
        elif claim.alone:
            yield Unresolved(claim.mention)


def _is_own_symbol(case: Case, defined: Defined) -> bool:
    path, blob, definition = defined
    if language_of(path) == "shell":
        # Its variables are settings, often those of other programs.
        return definition.kind == "function"
    if is_copied_in(path.removeprefix(case.memory.folder)):
        return False
    # An override takes its name from elsewhere: a base class that went too, or a library.
    head = case.code.content(path, blob)[definition.start : definition.end][:200]
    return not _OVERRIDE.search(head.partition(definition.name.encode())[0])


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
    if _is_namesake(claim, change.path, foreign):
        return
    # A field is spelled like many things: a label in prose, or a module that went too.
    in_prose = mention.form != "span" and mention.statement.kind != "code"
    lone_field = definition.kind == "field" and not claim.qualifier
    if lone_field and (in_prose or is_test(change.path) or case.code.once_had_stem(claim.name)):
        return
    defining = _DEFINING.search(mention.statement.text, max(mention.start - 400, 0), mention.start)
    if is_read_by_parts(case.code, claim.name) or (defining and definition.kind != "function"):
        return
    heir = successor(case.code, loss)
    if heir and not heir.proven and not share_a_word(claim.name, heir.defined.definition.name):
        heir = None
    renamed_type = bool(heir) and definition.kind in ("class", "enum", "type")
    if in_strings and not heir:
        return
    is_data = mention.statement.language in _DATA_LANGUAGES
    sure = (not in_strings or renamed_type) and not defining and not is_data
    if not heir:
        # A sample still shows its pattern when a name in it has gone, unless it imports that.
        sure = sure and (claim.imported or not claim.in_sample)
        # One that was another package's, and went before it was named here, may be a likeness.
        sure = sure and (written_first or case.is_at_home(change.path))
        sure = sure and not _may_live_on(case, claim, loss)
        evidence = case.quote_removed(change, definition.line, "its last definition")
        message = f"`{claim.name}` is no longer defined"
        yield Broken(mention, message, change.position, evidence=evidence, sure=sure)
        return
    path, _, new = heir.defined
    # Under another owner, or with other parameters, the new word alone would not mend the line.
    alike = new.owners == definition.owners and _arity(new) == _arity(definition)
    # Nor would it mend a sample, from another package.
    at_hand = not claim.in_sample or posixpath.dirname(path) == posixpath.dirname(change.path)
    fixable = heir.proven and not foreign and alike and at_hand and _is_unique(case.code, new)
    evidence = case.quote(path, new.line, "the same body" if heir.proven else "a similar body")
    message = f"`{claim.name}` was {'renamed to' if heir.proven else 'replaced by'} `{new.name}`"
    yield Broken(mention, message, change.position, new.name, fixable, evidence, sure)


def _is_unique(code: Code, new: Definition) -> bool:
    """A name that others have too does not say which one is meant."""
    return bool(new.owners) or len({d.path for d in definitions(code, new.name) or ()}) == 1


def _is_namesake(claim: NameClaim, home: str, foreign: bool) -> bool:
    """Whether only the spelling ties it to the definition that was in that file."""
    if foreign and is_test(home) and not claim.alone:
        return True
    written_in, defined_in = language_of(claim.mention.statement.sample_path), language_of(home)
    if written_in == "shell" and defined_in != "shell":
        # A command may name a test or a class to run. Its other words are targets and arguments.
        return foreign or not (claim.name.startswith("test") or claim.name[0].isupper())
    return written_in not in (None, defined_in) and {written_in, defined_in} != {"java", "kotlin"}


def _may_live_on(case: Case, claim: NameClaim, loss: Loss) -> bool:
    """As an idea, or as a library's: only this definition of it is known to be gone."""
    code, path = case.code, loss.change.path
    could_be_any_type = loss.defined.definition.owners and not (
        claim.distinctive or claim.qualifier
    )
    if could_be_any_type or is_stand_in(claim.name) or is_qualified(claim.mention):
        return True
    # With no owner, a field's name is as likely a key of some other data, unless it was close by.
    nearby = claim.alone and bool(case.memory.folder) and case.is_at_home(path)
    if loss.defined.definition.kind == "field" and not (claim.qualifier or nearby):
        return True
    if is_built(path) or _lives_on_as_a_table(code, claim.name):
        return True
    return may_have_gone_to_a_library(code, loss.change) or ends_a_longer_name(code, claim.name)


def _lives_on_as_a_table(code: Code, name: str) -> bool:
    """`TideMark` still fairly names the records of `tideMarks` or `tide_marks`."""
    plurals = (f"{name[0].lower()}{name[1:]}s", "_".join(parts_of(name)) + "s")
    return name[0].isupper() and any(definitions(code, plural) for plural in plurals)


def _arity(definition: Definition) -> int:
    return len(definition.parameters or ())
