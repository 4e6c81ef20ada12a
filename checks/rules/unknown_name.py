"""A name that the code has never had, but that reads like one of the project's.

Always a suspect. Either the code has a name that differs in letter case, or in one word of several,
or the name is qualified by one of the project's own modules or classes.

    Set `MAX_PARALLEL_JOBS`.    (the code reads AGENT_MAX_PARALLEL_JOBS)

Any other unknown name is left alone: most belong to libraries and other tools. So is a variable
that a settings library reads by prefix and field.
"""

import re
from collections.abc import Iterator

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_program, is_test
from ...codebase.languages import language_of
from ...codebase.manifests.names import fold
from ...codebase.words import line_of
from ..case import Case
from ..packages.traces import package_names
from ..reading.stance import stance
from ..reading.statement import Mention
from ..symbols.claims import NameClaim, is_stand_in, name_claims
from ..symbols.parts import definitions_in
from ..symbols.spelling import parts_of
from ..symbols.uses import definitions, names_a_module, presence, presence_in, spellings
from ..values.settings import is_read_by_parts
from ..verdicts import Doubted, Verdict

_MAX_CANDIDATES = 30
_WORKED_OUT = re.compile(r"""=["']?[$`]""")
_TELLING_WORDS = 3


def check(case: Case) -> Iterator[Verdict]:
    code = case.code
    for claim in case.once(name_claims):
        # The search for a near match goes over every word of the code.
        if claim.mention[:3] in case.faulted:
            continue
        if not _is_spelled_out(claim) or presence(code, claim.name) != "none":
            continue
        if names_a_module(code, claim.name) or is_read_by_parts(code, claim.name):
            continue
        is_singular = presence(code, f"{claim.name}s") != "none" and claim.name[0].islower()
        if not is_singular and fold(claim.name) not in package_names(code):
            yield from _doubt(case, claim)


def _is_spelled_out(claim: NameClaim) -> bool:
    """Whether the memory clearly offers it as a name in this code, not as a brand or a sample."""
    mention = claim.mention
    if not claim.distinctive or is_stand_in(claim.name):
        return False
    if mention.statement.kind == "code":
        marked = _is_setting(mention) or bool(claim.qualifier and not mention.before.endswith("."))
    else:
        marked = claim.alone or mention.form == "bold"
    return marked and stance(mention) in (("asserted", "hedged") if claim.alone else ("asserted",))


def _is_setting(mention: Mention) -> bool:
    """As opposed to a script's own variable, or the word that ends a here-document."""
    delimiter = "<<" in mention.before or mention.statement.text.strip() == mention.text
    return mention.text.isupper() and not delimiter and not _WORKED_OUT.match(mention.after)


def _doubt(case: Case, claim: NameClaim) -> Iterator[Doubted]:
    code, name = case.code, claim.name
    near = _near_match(code, name)
    is_module = near and names_a_module(code, near[0])
    if claim.qualifier and not is_module and not _is_own(code, claim):
        return
    # "Two **JobQueues**" is English.
    if near and not (name[0].isupper() and name == f"{near[0]}s"):
        other, path, line = near
        evidence = case.quote(path, line, "the nearest name")
        message = f"the code has no `{name}`, but it has `{other}`"
        yield Doubted(claim.mention, message, replacement=other, evidence=evidence)
    elif claim.qualifier:
        yield Doubted(claim.mention, f"`{claim.qualifier}` has no `{name}`")


def _is_own(code: Code, claim: NameClaim) -> bool:
    """Whether the qualifier is the project's, and inherits nothing that could supply the name."""
    qualifier = claim.qualifier or ""
    owners = [d for d in definitions(code, qualifier) or () if not is_test(d.path)]
    kinds = ("module",) if qualifier.islower() else ("class", "enum", "module")
    owners = [d.definition for d in owners if d.definition.kind in kinds]
    dotted = claim.mention.statement.text[claim.mention.start - 1] == "."
    if qualifier.islower():
        return not dotted and bool(owners or code.ending_in(f"{qualifier}.rs"))
    return bool(owners) and not (dotted and any(owner.bases for owner in owners))


@shared
def _near_match(code: Code, name: str) -> tuple[str, str, int] | None:
    parts = parts_of(name)
    joint = "_" if "_" in name.strip("_") else ""
    # With two words, a different one makes a different thing.
    shorter = [parts[:i] + parts[i + 1 :] for i in range(len(parts))] if len(parts) > 2 else []
    # A verb before another name (`set_`, `test_`, `parse`) makes one too.
    shorter = shorter if name[0].isupper() else shorter[1:]
    words = code.words_around(joint.join(parts), _MAX_CANDIDATES)
    words += [joint.join(parts).removesuffix("s")]
    words += [joint.join(rest) for rest in shorter]
    if len(parts) > 3 and name.isupper():
        words += code.words_around(joint.join(parts[1:]), _MAX_CANDIDATES)
    for word in words:
        paths = [path for path in code.files_with(word) if is_program(path)]
        for path in sorted(paths, key=lambda p: (word not in p.lower(), is_test(p)))[:8]:
            for other in spellings(code.content(path), word):
                if _close(name, other) and (line := _declared_at(code, path, other)):
                    return other, path, line
        modules = code.modules(word)
        if modules and _close(name, word):
            return word, modules[0], 1
    return None


def _close(name: str, other: str) -> bool:
    """In one style, and at most a word apart. A word added at the end makes a new thing."""
    from rapidfuzz.distance import Levenshtein

    def style(word: str) -> tuple[bool, bool, bool]:
        return word.isupper(), word[0].isupper(), word[0] == "_"

    ours, theirs = parts_of(name), parts_of(other)
    extended = len(theirs) > len(ours) and theirs[: len(ours)] == ours
    respelled = "".join(ours).removesuffix("s") == "".join(theirs).removesuffix("s")
    # What is left has to be telling: three words, or both its ends.
    shared = len(set(ours) & set(theirs))
    same_ends = (ours[0], ours[-1]) == (theirs[0], theirs[-1])
    telling = shared >= _TELLING_WORDS or (same_ends and len(theirs) < len(ours))
    near = respelled or (telling and Levenshtein.distance(ours, theirs) <= 1)
    return style(name) == style(other) and near and not extended


def _declared_at(code: Code, path: str, name: str) -> int | None:
    # The variables of scripts and tests are their own affair.
    if is_test(path) or language_of(path) == "shell":
        return None
    blob = code.blob(path)
    for _, _, definition in definitions_in(code, path, blob, name):
        if name.isupper() or definition.kind not in ("field", "variant"):
            return definition.line
    is_variable = name.isupper() and presence_in(code, path, blob, name) != "none"
    return line_of(code.content(path), name) if is_variable else None
