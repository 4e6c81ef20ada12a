"""A list of an enum's variants, or of a type's fields, was right and no longer is.

Lists count in a sentence, as bullets or table rows, and as a definition in a fenced block. Names
match in any letter case, and variants by their values too. Typed constants in Go, unions of strings
and Rails enums count as enums.

    A `Trigger` is cron, event, webhook or manual.    (Webhook was removed)

A member that is gone is a contradiction where the memory names the type, or listed all of it.
A list that was complete and now lacks a member is a contradiction if it counts ("four types") or
says that it is whole ("either", "one of"), a suspect if it does neither, and fine after "e.g.".
Plain words give only a suspect if the type is outside the memory's folder, or on another topic.
"""

import re
from collections.abc import Iterator

from ...codebase.languages import can_parse
from ...codebase.languages.model import Definition
from ..case import Case
from ..paths.resolution import resolved_paths
from ..reading.statement import CODE_MASK, Mention
from ..shapes.lists import listings
from ..shapes.matches import Match, best_match, lives_on
from ..shapes.members import by_spelling, counted
from ..shapes.timeline import State, Timeline
from ..symbols.spelling import fold
from ..values.topics import topic_of
from ..verdicts import Broken, Doubted, Holds, Verdict

_MAX_SHOWN = 4
# So many names do not all belong to one enum by chance.
_TELLING_ITEMS = 4
_AFTER_A_NOUN = re.compile(r"\b(?!(?:an?|and|or|is|are|be|of|has|have|either) )[A-Za-z]+ $")


def check(case: Case) -> Iterator[Verdict]:
    for listing in case.once(listings):
        if not (match := best_match(case, listing)) or _is_placed_elsewhere(case, match):
            continue
        timeline = Timeline(case.code, match.defined, case.horizon(listing.items[0]))
        present = by_spelling(match.now.members)
        missing = [item for item in listing.items if fold(item.text) not in present]
        faults = [fault for item in missing if (fault := _lost(case, match, timeline, item))]
        if faults:
            yield from faults
        elif grown := _outgrown(case, match, timeline):
            yield grown
        elif not missing:
            yield Holds(listing.items[0])


def _is_placed_elsewhere(case: Case, match: Match) -> bool:
    """Whether only the items point to the type, while the sentence names another file."""
    if match.named:
        return False
    here = (r for r in case.once(resolved_paths) if r.claim.mention.statement is match.listing.lead)
    files = {path for resolved in here for path in resolved.present if can_parse(path)}
    return bool(files) and match.defined.path not in files


def _lost(case: Case, match: Match, timeline: Timeline, item: Mention) -> Broken | None:
    name, owner = fold(item.text), match.defined.definition

    def probes() -> Iterator[int]:
        yield case.line_written(item)
        yield case.first_written(item)
        yield from timeline.before_removals(item.text) if match.named else ()

    def had_it(state: State) -> bool:
        return name in by_spelling(state.members) and match.is_right(state)

    broke = timeline.broke(had_it, probes())
    if not broke or name in by_spelling(broke.after.members):
        return None
    matched = len(match.found_in(broke.before))
    if (matched < 3 and not match.named) or lives_on(case.code, name, match.now, broke.before):
        return None
    as_code = _is_code(item) and not match.listing.partial
    sure = match.named or match.is_all_of(broke.before) or (as_code and matched >= _TELLING_ITEMS)
    # Outside the folder that the memory speaks for, the type may be a namesake.
    at_home = case.is_at_home(match.now.path)
    sure = sure and (at_home or _is_code(item)) and not _is_part_of_a_phrase(item)
    message = f"`{owner.name}` no longer has `{item.text}`"
    evidence = case.quote(match.now.path, owner.line, f"it has {_some(counted(match.now))}")
    return Broken(item, message, broke.position, evidence=evidence, sure=sure)


def _is_part_of_a_phrase(item: Mention) -> bool:
    """As "queue" is in "event queue, notify, send"."""
    is_word = item.statement.kind != "code" and not _is_code(item)
    return is_word and item.text.isalpha() and bool(_AFTER_A_NOUN.search(item.before[-40:]))


def _outgrown(case: Case, match: Match, timeline: Timeline) -> Broken | Doubted | None:
    listing, members, listed = match.listing, counted(match.now), match.found_in(match.now)
    others = [member for member in members if member.name not in listed]
    if not others or listing.partial:
        return None
    is_enum, long = others[0].kind == "variant", len(listed) >= _TELLING_ITEMS - match.named
    if not (listing.whole or (is_enum and long)):
        return None
    subject = listing.number.mention if listing.number else listing.items[-1]
    total = len(members)
    message = f"`{match.defined.definition.name}` has {total} members, also {_some(others)}"
    evidence = case.quote(match.now.path, others[0].line, "not in the list")
    count = listing.number and listing.number.respelled(total)
    if broke := timeline.broke(match.is_all_of, [case.line_written(subject)]):
        # "Three signals" can happen to be the members of a type that is about something else.
        sure = listing.whole and (match.named or _is_code(listing.items[0]) or _is_on_topic(match))
        return Broken(subject, message, broke.position, count, False, evidence, sure, str(total))
    # It never was complete. A count may only be counting the ones listed.
    if (
        listing.whole
        and not count
        and is_enum
        and match.named
        and len(listed) == len(listing.items)
    ):
        return Doubted(subject, message, None, count, evidence, str(total))
    return None


def _is_code(item: Mention) -> bool:
    return item.statement.prose[item.start] == CODE_MASK


def _is_on_topic(match: Match) -> bool:
    return bool(topic_of(match.defined.definition.name) & topic_of(match.listing.lead.text))


def _some(members: list[Definition]) -> str:
    shown = ", ".join(f"`{member.name}`" for member in members[:_MAX_SHOWN])
    return shown + (f" and {len(members) - _MAX_SHOWN} more" if len(members) > _MAX_SHOWN else "")
