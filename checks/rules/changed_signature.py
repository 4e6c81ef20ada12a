"""A function or constructor no longer takes the arguments that the memory gives it.

Calls and function headers count in code spans and fenced blocks, and so does a keyword beside a
function's name. An earlier commit must have taken the call as it is written, and no definition or
overload of that name may take it now.

    Open it with `connect(host, retries=3)`.    (now attempts)

A keyword that is gone, or an argument too many, is a contradiction. So is a new required parameter,
where a code span spells out the old ones by name; otherwise that is a suspect, as is a parameter
that was only renamed in a language without keywords. Types are not compared, and a function that
takes `*args` or `**options` takes anything.
"""

from collections.abc import Iterator

from ...codebase.languages import language_of, without_comments
from ..case import Case
from ..shapes.calls import Call, written_calls
from ..shapes.signatures import Signature, callees, misfit, signatures, spell, takes
from ..shapes.timeline import Break, State, Timeline, state_in
from ..symbols.claims import NameClaim
from ..symbols.uses import line_of
from ..verdicts import Broken, Holds, Verdict

_KEYWORD_LANGUAGES = ("python", "ruby", "kotlin", "swift", "csharp", "php")
# Room for the decorators that keep an old keyword working.
_DECORATOR_BYTES = 300


def check(case: Case) -> Iterator[Verdict]:
    code = case.code
    for call in written_calls(case):
        found = callees(code, call)
        states = [state_in(code, path, blob, definition) for path, blob, definition in found]
        if not found or any(not state or signatures(state) is None for state in states):
            continue
        if any(takes(state, call) for state in states if state):
            yield Holds(call.mention)
            continue
        for defined, state in zip(found, states, strict=True):
            broke = _broke(case, call, Timeline(code, defined, case.horizon(call.mention)))
            if state and broke and (verdict := _judge(case, call, broke, state)):
                yield verdict
                break


def _broke(case: Case, call: Call, timeline: Timeline) -> Break | None:
    def probes() -> Iterator[int]:
        yield case.line_written(call.mention)
        yield case.first_written(call.mention)
        for argument in call.arguments:
            if argument.explicit:
                yield from timeline.before_removals(argument.name)

    return timeline.broke(lambda state: takes(state, call), probes())


def _judge(case: Case, call: Call, broke: Break, now: State) -> Broken | None:
    old = next(s for s in signatures(broke.before) or () if misfit(s, call, now.path) is None)
    new = max(signatures(now) or [()], key=len)
    argument = (misfit(new, call, now.path) or (None,))[0]
    old_names = [parameter.name for parameter in old]
    echoed = sum(each.name in old_names for each in call.arguments)
    if not _meant_it(call, echoed) or any(parameter.variadic for parameter in old):
        return None
    evidence = case.quote(now.path, now.definitions[0].line, "as it is now")
    fact = spell(new)
    if not argument:
        message = f"`{call.name}` needs more arguments now: ({fact})"
        # A sample is often cut down to the parameters that matter.
        sure = echoed == len(call.arguments) > 1 and call.mention.statement.kind != "code"
        return Broken(call.mention, message, broke.position, None, False, evidence, sure, fact)
    if not argument.explicit:
        message = f"`{call.name}` takes fewer arguments now: ({fact})"
        return Broken(argument.mention, message, broke.position, evidence=evidence, fact=fact)
    heir = _renamed(argument.name, old, new)
    if heir == "_":
        return None
    matters = not heir or language_of(now.path) in _KEYWORD_LANGUAGES
    sure = matters and not _still_honoured(case, now, argument.name)
    message = f"`{call.name}` no longer takes `{argument.name}`: it takes ({fact})"
    return Broken(argument.mention, message, broke.position, heir, False, evidence, sure, fact)


def _meant_it(call: Call, echoed: int) -> bool:
    """A library's `get(a, b)` fits a function of the project's by chance."""
    telling = NameClaim(call.mention).distinctive or (call.qualifier or call.name).istitle()
    return (
        telling or echoed > 1 or (echoed == 1 and call.arguments[-1].explicit and not call.header)
    )


def _renamed(name: str, old: Signature, new: Signature) -> str | None:
    """A new name that stands where `name` stood."""
    known = {parameter.name for parameter in old}
    heirs = [
        b.name for a, b in zip(old, new, strict=False) if a.name == name and b.name not in known
    ]
    return heirs[0] if heirs and len(new) >= len(old) else None


def _still_honoured(case: Case, now: State, name: str) -> bool:
    """Whether a decorator, or a field's alias, has the old name."""
    definition = now.definitions[0]
    content = case.code.derived(now.path, now.blob, without_comments)
    above = content[max(definition.start - _DECORATOR_BYTES, 0) : definition.start]
    decorators = above.rpartition(b"\n\n")[2].partition(b"@")[2]
    body = b"" if definition.kind == "function" else content[definition.start : definition.end]
    return bool(line_of(decorators, name)) or any(f"{q}{name}{q}".encode() in body for q in "\"'")
