"""The memory speaks of a module by its bare name, and that module was deleted or renamed since.

    The `legacy_export` guard still bans it.    (tests/legacy_export.rs is gone)
    Exchange rates come from Acme.              (app/providers/acme.rb is gone)

No file or folder may have the name now. In a code span, with no code that still has the name, this
is a contradiction. In plain prose it is a suspect, and only if the word has all but left the code
and the sentence uses it as a name.
"""

import re
from collections.abc import Iterator

from ...codebase.code import Code, shared
from ...codebase.filetypes import is_program, is_test
from ...codebase.history import Change
from ..case import Case
from ..findings import Evidence
from ..packages.mentions import is_put_to_use
from ..paths.moves import present_place
from ..reading.statement import Mention
from ..symbols.claims import name_claims
from ..symbols.uses import names_a_module, presence
from ..verdicts import Broken, Verdict

_PLAIN_WORD = re.compile(r"(?<![\w/.-])[A-Za-z][a-z]{4,}(?![\w/-]|\.\w)")
_DRAWN_ON = re.compile(r"\b(?:from|via|uses?|using|with|by|through|on|the) $")
_STRAGGLERS = 2


def check(case: Case) -> Iterator[Verdict]:
    code = case.code
    for claim in case.once(name_claims):
        # What an earlier rule knows of the definition says more than the name of its file.
        if claim.mention[:3] in case.faulted:
            continue
        if claim.alone and claim.distinctive and presence(code, claim.name) == "none":
            yield from _judge(case, claim.mention, claim.name, sure=True)
    for statement in case.statements:
        for word in _PLAIN_WORD.finditer(statement.prose if statement.kind != "heading" else ""):
            mention = statement.span(*word.span())
            for verdict in _judge(case, mention, word[0].lower(), sure=False):
                is_proper_name = word[0].istitle() and _DRAWN_ON.search(mention.before)
                is_tool = is_put_to_use(mention) and presence(code, word[0].lower()) == "none"
                if is_proper_name or is_tool:
                    yield verdict


def _judge(case: Case, mention: Mention, name: str, sure: bool) -> Iterator[Broken]:
    deletion = _deletion(case.code, name) if case.code.once_had_stem(name) else None
    if deletion and case.line_written(mention) < deletion.position:
        if not (target := present_place(case.code, deletion.path)):
            evidence = Evidence(deletion.path, note="deleted")
            message = f"the module `{name}` was deleted"
            yield Broken(mention, message, deletion.position, evidence=evidence, sure=sure)
        elif sure:
            # In prose, the word is still a fair name for the topic.
            message = f"the module `{name}` is now `{target}`"
            evidence = Evidence(target, note="where it is now")
            yield Broken(mention, message, deletion.position, evidence=evidence, fact=target)


@shared
def _deletion(code: Code, name: str) -> Change | None:
    gone = [*code.gone_ending_in(name), *code.gone_with_stem(name)]
    deletions = [d for path in gone if (d := code.deletion(path)) and is_program(d.path)]
    if not deletions or names_a_module(code, name):
        return None
    if code.ending_in(f"{name.upper()}.md") or code.ending_in(f".{name}"):
        return None
    users = [path for path in code.files_with(name) if is_program(path) and not is_test(path)]
    return max(deletions) if len(users) <= _STRAGGLERS or presence(code, name) == "none" else None
