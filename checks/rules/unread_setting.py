"""An environment variable, configuration key or registered name that the code no longer has.

It stood in a string or a settings file at an earlier commit, and now stands in none, nor in code.

    The surcharge is read from `PARCEL_FUEL_FEE`.    (now SHIPMENT_FUEL_FEE)

A rename is fixable when the commit changed that word alone on a line. If the commit left code that
builds names from the same prefix or hands the work to a library, or the name was only another
tool's, it is a suspect. A variable that a settings library reads by prefix and field holds. One
that the project never read, such as `NODE_OPTIONS`, is not checked.
"""

import re
from collections.abc import Iterator

from ...codebase.filetypes import is_program
from ...codebase.history import Change
from ...codebase.languages import can_parse, language_of, without_strings
from ...codebase.words import line_of
from ..case import Case
from ..reading.stance import is_qualified
from ..reading.statement import CODE_MASK
from ..symbols.claims import NameClaim, is_reference, name_claims
from ..symbols.past import lost_use, may_have_gone_to_a_library, swapped_word
from ..symbols.spelling import parts_of
from ..symbols.uses import ends_a_longer_name, names_a_module, presence, presence_in
from ..values.settings import is_read_by_parts
from ..verdicts import Broken, Verdict

# These tools go on reading their variables, whatever the project does.
_TOOL_PREFIXES = tuple(
    """AWS_ CARGO_ CGO_ DOCKER_ DOTNET_ GH_ GIT_ GITHUB_ JAVA_ NODE_ NPM_ OTEL_ PIP_ PYTHON RAILS_
    RUST_ UV_ XDG_""".split()
)


def check(case: Case) -> Iterator[Verdict]:
    code = case.code
    for claim in case.once(name_claims):
        is_key = claim.mention.after.lstrip("\ufffc ").startswith(("=", ":"))
        if not claim.distinctive or not (is_reference(claim) or is_key):
            continue
        if presence(code, claim.name) != "none":
            continue
        if names_a_module(code, claim.name):
            continue
        removals = code.removals(claim.name, case.born(claim.mention))
        change = lost_use(code, claim.name, removals)
        if not change or is_read_by_parts(code, claim.name):
            continue
        if claim.name.isupper() or case.first_written(claim.mention) < change.position:
            verdict = _unread(case, claim, change)
            if verdict.sure or (claim.alone and _was_a_name(case, claim, change)):
                yield verdict


def _was_a_name(case: Case, claim: NameClaim, change: Change) -> bool:
    """As opposed to a local variable, any library's method, or a word inside some longer string."""
    code, name, path = case.code, claim.name, change.path
    if presence_in(code, path, change.old, name) == "code":
        telling = name.isupper() or len(parts_of(name)) > 2
        return telling and (not name[0].islower() or claim.called or not can_parse(path))
    return name.isupper() or bool(_own_declaration(name, path, code.text(path, change.old)))


def _unread(case: Case, claim: NameClaim, change: Change) -> Broken:
    name, code = claim.name, case.code
    before = code.text(change.path, change.old)
    own = _own_declaration(name, change.path, before)
    new_name = swapped_word(code, name, [change]) if own else None
    what = "is no longer read" if name.isupper() else "is no longer in the code"
    if new_name and (
        line := line_of(code.content(change.path) if code.blob(change.path) else b"", new_name)
    ):
        evidence = case.quote(change.path, line, "in its place")
    else:
        line = before.count("\n", 0, own.end()) + 1 if own else line_of(before.encode(), name) or 1
        evidence = case.quote_removed(change, line, "its last use")
    message = f"`{name}` {what}" + (f"; `{new_name}` took its place" if new_name else "")
    # Strings in other styles are as often another product's names as this one's.
    is_key = "_" in name or (claim.alone and name[0].islower())
    # In lower case, it is as often a variable or an argument, unless a code span opens with it.
    opens = claim.mention.form == "span" and not claim.mention.before.endswith(CODE_MASK)
    is_key = is_key and (name.isupper() or claim.alone or opens)
    sure = bool(own) and is_key and (bool(new_name) or not _may_be_read_unseen(case, claim, change))
    return Broken(claim.mention, message, change.position, new_name, True, evidence, sure)


def _may_be_read_unseen(case: Case, claim: NameClaim, change: Change) -> bool:
    # A workflow's variables, and the keys of a file that went as a whole, are another tool's.
    if not is_program(change.path) and (not change.new or claim.name.isupper()):
        return True
    # A vendor's client looks for its credentials by itself.
    if claim.name.endswith(("_API_KEY", "_TOKEN")):
        return True
    if is_qualified(claim.mention) or may_have_gone_to_a_library(case.code, change):
        return True
    return _may_be_composed(case, claim.name, change) or ends_a_longer_name(case.code, claim.name)


def _own_declaration(name: str, path: str, text: str) -> re.Match[str] | None:
    """Quoted inside a longer string, it is an example in some help text."""
    found = _declaration(name, path, text)
    if not found or found[0][0] not in "\"'`" or not is_program(path):
        return found
    bare = without_strings(path, text.encode())
    return found if bare[len(text[: found.start()].encode())] != ord(" ") else None


def _declaration(name: str, path: str, text: str) -> re.Match[str] | None:
    """Where the file read the variable or declared the key. Setting another tool's is neither."""
    key = rf"""^[\s"'-]*(?:export )?{name}["']?\s*[:=]"""
    if not name.isupper():
        pattern = rf"""["'`]{name}["'`]""" if is_program(path) else key
    elif language_of(path) in (None, "shell"):
        pattern = rf"\$\{{{name}:?[-=?]" if re.search(key, text, re.M) else rf"\$[{{(]?{name}\b"
    else:
        # A key counts where a schema follows it.
        schema = rf"^\s*{name}: (?!process|env)\w+[.(]"
        pattern = rf"""(?:["'`]{name}["'`]\]?+|env\.{name}\b)(?! ?(?:=[^=]|:))|{schema}"""
    return None if name.startswith(_TOOL_PREFIXES) else re.search(pattern, text, re.MULTILINE)


def _may_be_composed(case: Case, name: str, change: Change) -> bool:
    """Whether the file now has a field of that name, or the name's prefix as a string."""
    before, after = (case.code.text(change.path, blob) if blob else "" for blob in change[2:])
    if name.isupper() and name.lower() in after and name.lower() not in before:
        return True
    prefixes = "|".join(name[:at] for at, letter in enumerate(name) if letter == "_" and at)
    return bool(prefixes and re.search(rf"""["'`](?:{prefixes})(?:_?["'`]|_[{{$%#])""", after))
