"""What a statement holds about a thing that it mentions.

Wording is weak evidence, so it only ever withholds a finding: history has to supply it.
"""

import re
from functools import lru_cache
from typing import Literal

from ...codebase.filetypes import is_test
from . import cues
from .statement import CODE_MASK, Mention, Statement

Stance = Literal[
    "asserted",  # it is there
    "hedged",  # probably there, but in words that might also tell a story, or not in English
    "example",
    "denied",  # it is not there
    "banned",  # it is not to be used
    "past",  # it is no more
    "logged",  # it was there on some day
    "planned",
    "optional",  # it may be there or not
]
# Those in which the thing is taken to be there.
AFFIRMING = ("asserted", "hedged", "example")

_SAMPLE_REACH = 12


def stance(mention: Mention) -> Stance:
    statement = mention.statement
    if statement.kind == "declaration":
        return "asserted"
    if cues.OUTPUT_ARGUMENT.search(statement.text, max(mention.start - 80, 0), mention.start):
        return "planned"
    own = _in_code(mention) if statement.kind == "code" else _in_sentence(_whole(mention))
    if own not in AFFIRMING:
        return own
    for parent in statement.parents():
        inherited = _under(parent)
        if inherited not in AFFIRMING:
            return inherited
        if mention.form == "tree" and cues.PATTERN_TOPIC.search(parent.prose):
            inherited = "example"
        own = inherited if own == "asserted" or inherited == "example" else own
    return _in_part(statement.outer_headings) or own


def is_destination(mention: Mention) -> bool:
    """Whether the reader is told to put something there."""
    return bool(cues.DESTINATION.search(_whole(mention).before[-120:]))


def shows_a_style(mention: Mention) -> bool:
    """Whether it is there for its spelling, as in "Files are in kebab-case (`tide-table.ts`)"."""
    statement = mention.statement
    near = statement.text[max(mention.start - 120, 0) : mention.end + 60]
    bare = statement.kind != "code" and "/" not in mention.text
    topics = (parent.prose for parent in statement.parents() if len(parent.prose.split()) <= 6)
    return bare and any(map(cues.NAMING_STYLE.search, (near, *topics)))


def is_second_hand(mention: Mention) -> bool:
    """Whether it stands in a quoted sentence, is another's, or precedes what it became."""
    whole = _whole(mention)
    *earlier, quoted = whole.before.split('"')
    in_quotation = len(earlier) % 2 and len(quoted.split()) > 2
    renaming = _may_be_renaming(whole.before, whole.after)
    theirs = cues.ANOTHER_S.search(whole.before[-60:])
    return mention.statement.kind != "code" and bool(in_quotation or renaming or theirs)


def is_told_as_a_story(mention: Mention) -> bool:
    """Whether its clause is in the past tense, or it stands under words that are."""
    if mention.statement.kind == "code":
        return False
    whole = _whole(mention)
    before, after = cues.CLAUSE_BREAK.split(whole.before), cues.CLAUSE_BREAK.split(whole.after)
    if cues.PAST_TENSE.search(f"{before[-1][-80:]} {after[0][:80]}"):
        return True
    above = [parent.prose.strip() for parent in mention.statement.parents()]
    leads = (prose[-80:] for prose in above if prose.endswith(":"))
    return any(map(cues.TURNED_DOWN.search, above)) or any(map(cues.PAST_TENSE.search, leads))


def retells(text: str) -> bool:
    """Whether the text may be telling of a removal, in any language."""
    return tells_of_removal(text) or bool(cues.FOREIGN.search(text))


def hedges(text: str) -> set[str]:
    return {word.lower() for word in cues.STORY.findall(text)}


def is_qualified(mention: Mention) -> bool:
    """Whether its sentence denies or supposes something, and so may be of how things are not."""
    around = f"{mention.before} {mention.after}"
    in_doubt = hedges(around) or cues.CONTRACTED_DENIAL.search(around)
    return mention.statement.kind != "code" and bool(in_doubt)


def _whole(mention: Mention) -> Mention:
    """A part of a code span stands as the span does."""
    start = mention.start - len(mention.before) + len(mention.before.rstrip(CODE_MASK))
    end = mention.end + len(mention.after) - len(mention.after.lstrip(CODE_MASK))
    return mention._replace(start=start, end=end)


def _in_sentence(mention: Mention) -> Stance:
    before = cues.CLAUSE_BREAK.split(mention.before)[-1]
    after = cues.CLAUSE_BREAK.split(mention.after)[0]
    if tells_of_removal(f"{mention.before.rpartition(';')[2]} {mention.after.partition(';')[0]}"):
        return "past"
    if cues.GONE_BEFORE.search(before):
        return "past"
    if _is_log_entry(mention.statement):
        return "logged"
    condition = cues.IF_PRESENT_BEFORE.search(before)
    if condition and ("there" in condition[0] or cues.EXISTS_AFTER.match(after)):
        return "optional"
    if cues.IF_PRESENT_AFTER.match(mention.after) or cues.UNTRACKED.search(before[-60:]):
        return "optional"
    if cues.DENIED_BEFORE.search(before) or cues.DENIED_AFTER.match(after):
        return "denied"
    if cues.BAN.search(before) or cues.REJECTED.search(before) or cues.BANNED_AFTER.match(after):
        return "banned"
    if "❌" in mention.before:
        return "banned"
    if cues.PAST_VERB.match(after):
        return "past"
    if cues.PLAN.search(f"{before} {after}") or cues.TO_CREATE.search(before):
        return "planned"
    if cues.EXAMPLE.search(mention.before.rpartition(";")[2]) or shows_a_style(mention):
        return "example"
    around = f"{mention.before} {mention.after}"
    if cues.ANY_ONE.search(around) and is_test(mention.text):
        return "example"
    hedged = cues.STORY.search(around) or retells(around) or _may_be_renaming(before, after)
    return "hedged" if hedged else "asserted"


def _may_be_renaming(before: str, after: str) -> bool:
    """One arrow from old to new, as opposed to a longer chain, which is a flow."""
    step = before.rpartition(",")[2] + after.partition(",")[0]
    return bool(cues.ARROW.match(after.lstrip())) and len(cues.ARROW.findall(step)) == 1


def _is_log_entry(statement: Statement) -> bool:
    """The day of a paragraph's first sentence holds for the others."""
    opening = [statement, *statement.earlier(_SAMPLE_REACH)][-1]
    if cues.FEATURE_TAG.search(statement.prose) or cues.TICKED.match(opening.text):
        return True
    if opening.kind == "heading":
        return _is_record_title(opening.prose)
    return bool(cues.LOG_ENTRY.match(opening.prose))


def _is_record_title(heading: str) -> bool:
    return bool(cues.RECORD_TITLE.search(heading)) and not re.search(r"(?i)as of|updated", heading)


@lru_cache(64)
def _in_part(headings: tuple[str, ...]) -> Stance | None:
    """What the headings of a document's parts say of all their sections. Its title says less."""
    if any(map(_is_record_title, headings)):
        return "logged"
    for heading in headings[1:]:
        if cues.PAST_TOPIC.search(heading):
            return "logged"
        if cues.PLAN_TOPIC.search(heading):
            return "planned"
    return None


def _in_code(mention: Mention) -> Stance:
    line = mention.statement
    if line.language == "diff" and line.text.startswith("-"):
        return "past"
    own = cues.COMMENT.search(line.text)
    # A comment on a line of its own speaks for the lines below it.
    nearby = (cues.COMMENT.match(above.text.strip()) for above in line.earlier(_SAMPLE_REACH))
    heading = next(filter(None, nearby), None) if line.language != "tree" else None
    remark = " ".join(match[1] for match in (own, heading) if match)
    if tells_of_removal(remark):
        return "past"
    if line.language != "tree" and (cues.BAD_SAMPLE.search(remark) or cues.BAN.search(remark)):
        return "banned"
    if cues.UNTRACKED.search(remark if line.language != "tree" else line.text):
        return "optional"
    if cues.PLAN.search(remark):
        return "planned"
    # A file's name above a snippet says where such code would go.
    caption = line.language != "tree" and cues.CAPTION.match(line.text)
    if cues.EXAMPLE.search(remark) or (caption and mention.end <= caption.end()):
        return "example"
    if cues.ANY_ONE.search(remark) and is_test(mention.text):
        return "example"
    return "hedged" if cues.STORY.search(remark) or cues.FOREIGN.search(remark) else "asserted"


@lru_cache(256)
def _under(parent: Statement) -> Stance:
    """What a heading, or the sentence that leads into a list or a block, says of all below it."""
    prose = parent.prose.strip()
    label = parent.kind in ("heading", "row") or len(prose.split()) <= 4
    if parent.kind == "row" and cues.THEN_COLUMN.search(parent.text):
        return "past"
    if _is_log_entry(parent) and (parent.kind == "heading" or prose.endswith(":")):
        return "logged"
    if not label and not prose.endswith((":", "：")):
        return "hedged" if retells(prose) else "asserted"
    # Only its opening and its close speak of what follows.
    words = cues.CLAUSE_BREAK.split(prose)[-1].split()
    last_clause = " ".join([*words[:3], *words[3:][-5:]])
    if tells_of_removal(prose) or (label and cues.PAST_TOPIC.search(prose)):
        return "past"
    if cues.FORBIDDEN_TOPIC.fullmatch(prose):
        return "banned"
    if (
        label
        and parent.kind != "heading"
        and (cues.BAD_SAMPLE.search(prose) or cues.BAN.search(prose))
    ):
        return "banned"
    if parent.previous and cues.SPELLS_OUT.match(prose) and cues.BAN.search(parent.previous.prose):
        return "banned"
    if not label and cues.BAN.search(last_clause):
        return "banned"
    if (cues.PLAN_TOPIC if label else cues.PLAN).search(last_clause):
        return "planned"
    if cues.EXAMPLE.search(prose):
        return "example"
    return "hedged" if cues.BAD_SAMPLE.search(prose) or cues.FOREIGN.search(prose) else "asserted"


@lru_cache(256)
def tells_of_removal(prose: str) -> bool:
    prose = re.sub(r"\b(?:not|never) \w+ed\b", "", prose, flags=re.IGNORECASE)
    return bool(cues.GONE.search(prose) or cues.GONE_CJK.search(prose))
