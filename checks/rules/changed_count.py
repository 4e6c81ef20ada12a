"""The memory counts an enum's variants or a type's fields, and their number has changed.

The count must have been right when the line was written. The type is one that the sentence names,
or the one that the counted noun does.

    An order goes through five order states.    (OrderState has six variants now)

A small count of a single noun ("three modes"), or a count of some ("nine sample modes"), is a
suspect, since it can match by chance. Bounds and estimates ("20+", "about ten") are not checked,
nor are counts of files, tests or the like.
"""

from collections.abc import Iterator

from ..case import Case
from ..shapes.counts import Count, counts_in, singulars
from ..shapes.members import counted, types
from ..shapes.owners import owners_named
from ..shapes.timeline import State, Timeline, state_in
from ..symbols.parts import Defined
from ..symbols.spelling import fold
from ..verdicts import Broken, Doubted, Holds, Verdict

_VARIANT_NOUNS = "variant member value kind type state case option".split()
_FIELD_NOUNS = "field member attribute property".split()
_TELLING_COUNT = 6


def check(case: Case) -> Iterator[Verdict]:
    for statement in case.statements:
        for count in counts_in(statement) if statement.kind != "code" else ():
            yield from _judge(case, count)


def _judge(case: Case, count: Count) -> Iterator[Verdict]:
    candidates = list(_candidates(case, count))
    if any(len(counted(now)) == count.number for _, now, _ in candidates):
        yield Holds(count.mention)
        return
    for defined, now, sure in candidates:
        members, owner = counted(now), defined.definition
        message = f"`{owner.name}` has {len(members)} {members[0].kind}s"
        evidence = case.quote(now.path, owner.line, "its definition")
        replacement = count.respelled(len(members))
        timeline = Timeline(case.code, defined, case.horizon(count.mention))
        written = [case.line_written(count.mention)]
        if broke := timeline.broke(lambda state: len(counted(state)) == count.number, written):
            yield Broken(count.mention, message, broke.position, replacement, False, evidence, sure)
            return
        if sure and len(candidates) == 1 and count.number >= _TELLING_COUNT:
            # It never was this number, but what it counted has probably grown with the enum.
            smaller = range(count.number + 1, len(members))
            if grew := timeline.broke(
                lambda state, sizes=smaller: len(counted(state)) in sizes, written
            ):
                yield Doubted(count.mention, message, grew.position, replacement, evidence)


def _candidates(case: Case, count: Count) -> Iterator[tuple[Defined, State, bool]]:
    """Each with whether the words leave no doubt that it is meant."""
    code, nouns = case.code, singulars(count.words[-1])
    named = owners_named(case, count.mention.statement)
    modifiers = [word[0].upper() + word[1:] for word in count.words[-2:-1]]
    by_compound = [d for word in modifiers for n in nouns for d in types(code, word + n.title())]
    by_noun = [defined for noun in nouns for defined in types(code, noun.title())]
    for defined in dict.fromkeys([*named, *by_compound, *by_noun]):
        now = state_in(code, *defined)
        if not now or not (members := counted(now)):
            continue
        is_enum = members[0].kind == "variant"
        if is_enum and fold(defined.definition.name).endswith(tuple(nouns)):
            spelled_out = defined in named or defined in by_compound
            # "12 sample patterns" are only some patterns.
            telling = count.number >= _TELLING_COUNT and len(count.words) == 1
            yield defined, now, spelled_out or telling
        elif defined in named and {*nouns} & {*(_VARIANT_NOUNS if is_enum else _FIELD_NOUNS)}:
            # "three optional fields" are only some of them.
            yield (
                defined,
                now,
                count.number > 2 and set(count.words[:-1]) <= {defined.definition.name},
            )
