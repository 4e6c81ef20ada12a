"""What a statement holds about a thing that it mentions.

Wording is weak evidence, so it only ever withholds a finding: history has to supply it.
"""

import re
from functools import lru_cache
from typing import Literal

from ...codebase.filetypes import is_test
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
]
# Those in which the thing is taken to be there.
AFFIRMING = ("asserted", "hedged", "example")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_GONE = _words(
    r"removed|removal|deleted|dropped|retired|renamed|replaced|replaces|supersede[sd]|obsolete"
    r"|gone|dissolved|eliminated|abandoned|reverted|ripped out|sunset|defunct|leftover"
    r"|no longer|any ?more|formerly|former|previously|originally|historical(?:ly)?|née"
    r"|(?:migrated|moved|switched|ported|extracted|split) (?:\S+ ){0,2}(?:from|off|away|out of)"
    r"|(?:migrated|relocated|converted|rewritten|rewrote) (?:\S+ +){0,10}from"
    r"|(?:was|were|has been|have been) (?:\w+ )?(?:moved|split|merged|folded)"
    r"|(?:seeded|adapted|forked) from|was (?:called|named)(?! ?[:.,])"
    r"|(?:folded|merged|consolidated) into|(?<!is )(?<!are )(?<!be )used to (?:be|have|live|use)"
    r"|entfernt|gelöscht|umbenannt|ersetzt|früher|supprimée?s?|retirée?s?|renommée?s?|remplacée?s?"
    r"|eliminad[oa]s?|borrad[oa]s?|renombrad[oa]s?|removid[oa]s?|rimoss[oaie]|verwijderd"
    r"|usunię\w+|удал\w+|переименова\w+|больше не"
)
_GONE_CJK = re.compile(
    r"削除|廃止|以前|旧|删除|刪除|移除|废弃|廢棄|弃用|不再|原来|曾经|삭제|제거|폐기"
)
_STORY = _words(
    r"was|were|had|did|old|older|legacy|deprecated"
    r"|before(?! (?:each|every|any|you|\w+ing)\b)|until|once|earlier|prior|stale|dead"
    r"|not|no|never|without|if|may|might|could|unless|their|upstream|external|user's|users'"
    r"|repo|repository|branch|fixed|became|now|vs|moved|wrong|instead|optional(?:ly)?|generated"
)
_FOREIGN = re.compile(
    r"[^\W\x00-\x7f]|\b(?:der|das|und|ist|nicht|wurde|les|est|une|dans|los|las|fue|que|una|foi"
    r"|het|een|niet|jest|nie|yang|che|della)\b"
)
_CLAUSE_BREAK = re.compile(r";|\s[—–]\s|\s--?\s|\bbut\b|[,:.]\s+(?=use\b|prefer\b|call\b|run\b)")
_LIST_TAIL = rf"(?:{CODE_MASK}++[\s,/]*+(?:(?:or|and|nor)\s++)?)*+\[?$"
_DENIED_BEFORE = re.compile(
    rf"\b(?:no|(?:not|n't) (?:yet )?have(?: an?)?|lacks(?: an?)?)\s++"
    rf"(?:[a-z-]++\s++){{0,2}}?{_LIST_TAIL}",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r"\W*+(?:\w++\s++){0,2}?(?:(?:does|do|did)(?: not|n't) (?:yet |currently )?exist"
    r"|(?:is|are|has|have)(?: not|n't) (?:yet |been )*"
    r"(?:implemented|written|created|present|defined)"
    r"|(?:is|are) (?:absent|missing)|not yet (?:implemented|written|created)|none yet)",
    re.IGNORECASE,
)
_BAN = _words(
    r"(?:do not|don't|never|must not|should not|shouldn't)"
    r"(?! \w+[^e]ed\b)"
    r"(?! (?:\w+ly |hand-)?(?:edit|modify|touch|change|delete|remove|forget|skip|bypass|commit))"
    r"|avoid|forbidden|banned|prohibited|instead of|rather than|in place of|unlike"
)
_REJECTED = re.compile(rf"\b(?:not|nor|over|than)\s++(?:an?\s++|the\s++)?{_LIST_TAIL}", re.I)
_BANNED_AFTER = re.compile(r"\W*(?:is|are) (?:banned|forbidden|prohibited|not allowed)", re.I)
_PLAN = _words(
    r"would|planned|plan to|todo|in (?:the )?future|proposed|deferred"
    r"|upcoming|eventually|not yet|hypothetical"
    r"|will (?:be )?(?:add|creat|introduc|live|mov|becom)\w*|to be (?:added|created|written)"
)
_TO_CREATE = re.compile(
    r"\b(?:create[sd]?|creating|generates?|name it|named|called|a new|touch|mkdir(?: -p)?)"
    r"\s++(?:(?:an?|the|new|file|folder|directory|module|at)\s++)*+\[?$",
    re.IGNORECASE,
)
_DESTINATION = re.compile(
    r"(?:^\W*|\b(?:always|and|or|please|be|to)\s+|[;:,]\s+)"
    r"(?:store|put|place|save|keep|write|written|document|record|log|output|generate|dump|create"
    r"|define|organi[sz]e)d?\b"
    rf"[^;]*\b(?:in|into|to|under|inside)\s++(?:(?:the|an?)\s++)?{_LIST_TAIL}",
    re.IGNORECASE,
)
_OUTPUT_ARGUMENT = re.compile(
    r"(?:\b(?:mkdir(?: -p)?|touch|tee|(?:cp|mv) (?:-\w+ )?[^\s-]\S*)| >>?|\s-o|--out[\w-]*)[ =]+$"
)
_EXAMPLE = re.compile(r"\b(?:e\.g\b|for instance|such as|like\b|examples?\b|say\b|template)", re.I)
_ANY_ONE = _words(r"(?:specific|single|individual|particular|one) (?:\w+ )?(?:test|spec|file)s?")
_PAST_VERB = re.compile(
    r"\s++(?:once\s++)?(?:had|did|took|held|ran|made|\w{3,}(?<!e)ed)\s++"
    r"(?!by\b|in\b|for\b|to\b|with\b|from\b|at\b|on\b|as\b|via\b|under\b|when\b|if\b)\w"
)
_GONE_BEFORE = re.compile(
    rf"(?:^\W*|[(,;:—–] ?|\bthen )(?:was|were|rename|delete|remove|replace)[ :]++"
    rf"(?:the )?{_LIST_TAIL}",
    re.IGNORECASE,
)
_ARROW = re.compile(r"→|⇒|[-=]>")
_PAST_TOPIC = _words(
    r"history|change ?log|(?:recent|latest|breaking) (?:changes|updates|fixes|work|improvements)"
    r"|migration (?:notes|guide)|release notes|rejected|alternatives|post-?mortem"
)
_DATE = (
    r"(?<![\w/.-])(?:20\d\d-[01]\d(?![\w/])"
    r"|(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (?:\d\d?,? )?20\d\d\b)"
)
# An entry of a log opens with its day, or with what was done.
_LOG_ENTRY = re.compile(
    rf"\W*+(?:v?\d[\d.]*+\s++\W*+)?{_DATE}"
    r"|\W*+(?:Added|Fixed|Changed|Created|Implemented|Introduced|Refactored|Migrated|Moved|Bumped"
    rf"|Upgraded|Updated|Extracted|Converted)\s++(?!(?:by|in|at|on|via|when|with|to)\b)[a-z{CODE_MASK}]"
)
_RECORD_TITLE = re.compile(
    rf"{_DATE}|(?i:\b(?:implementation|migration|refactor\w*|session|completion|investigation)"
    r" (?:plan|summary|report|log)\b|\bupgrade guide|\bmigrati(?:on|ng) from)"
)
# The heading of a column of things as they were.
_THEN_COLUMN = re.compile(
    r"(?:^|\|)\s*(?:v?\d+\.x|v\d+|was|legacy|previous|original|deprecated|instead of)\b"
    r"|\bfrom\s*\|\s*to\b",
    re.IGNORECASE,
)
_CAPTION = re.compile(r"\s*(?://|#|--|/\*|<!--)\s*(?:(?:[Ff]ile|[Ii]n):? )?[\w@.\[(-]\S*\.\w+\b")
_PATTERN_TOPIC = _words(r"recommended|suggested|typical|should|must|conventions?|patterns?|sample")
_PLAN_TOPIC = _words(r"roadmap|planned|future|todo|backlog|next steps|proposal")
_FORBIDDEN_TOPIC = re.compile(
    r"\W*(?:never|don'?ts?|do not|avoid|anti-?patterns?)(?: do)?\W*", re.I
)
_SPELLS_OUT = _words(r"(?:this|these|that) (?:includes?|means)|for example|examples?|e\.g")
_BAD_SAMPLE = re.compile(
    r"❌|🚫|\b(?:bad|wrong|incorrect|before|old|don't|avoid|anti-?patterns?)\b", re.I
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|--\s|/\*|<!--)(.*)")
_SAMPLE_REACH = 12


def stance(mention: Mention) -> Stance:
    statement = mention.statement
    if statement.kind == "declaration":
        return "asserted"
    if _OUTPUT_ARGUMENT.search(statement.text, max(mention.start - 80, 0), mention.start):
        return "planned"
    own = _in_code(mention) if statement.kind == "code" else _in_sentence(_whole(mention))
    if own not in AFFIRMING:
        return own
    for parent in statement.parents():
        inherited = _under(parent)
        if inherited not in AFFIRMING:
            return inherited
        if mention.form == "tree" and _PATTERN_TOPIC.search(parent.prose):
            inherited = "example"
        own = inherited if own == "asserted" else own
    return _in_part(statement.outer_headings) or own


def is_destination(mention: Mention) -> bool:
    """Whether the reader is told to put something there."""
    return bool(_DESTINATION.search(_whole(mention).before[-120:]))


def retells(text: str) -> bool:
    """Whether the text may be telling of a removal, in any language."""
    return _tells_of_removal(text) or bool(_FOREIGN.search(text))


def hedges(text: str) -> set[str]:
    return {word.lower() for word in _STORY.findall(text)}


def _whole(mention: Mention) -> Mention:
    """A part of a code span stands as the span does."""
    start = mention.start - len(mention.before) + len(mention.before.rstrip(CODE_MASK))
    end = mention.end + len(mention.after) - len(mention.after.lstrip(CODE_MASK))
    return mention._replace(start=start, end=end)


def _in_sentence(mention: Mention) -> Stance:
    before = _CLAUSE_BREAK.split(mention.before)[-1]
    after = _CLAUSE_BREAK.split(mention.after)[0]
    if _tells_of_removal(f"{mention.before.rpartition(';')[2]} {mention.after.partition(';')[0]}"):
        return "past"
    if _GONE_BEFORE.search(before):
        return "past"
    if _is_log_entry(mention.statement):
        return "logged"
    if _DENIED_BEFORE.search(before) or _DENIED_AFTER.match(after):
        return "denied"
    if _BAN.search(before) or _REJECTED.search(before) or _BANNED_AFTER.match(after):
        return "banned"
    if "❌" in mention.before:
        return "banned"
    if _PAST_VERB.match(after):
        return "past"
    if _PLAN.search(f"{before} {after}") or _TO_CREATE.search(before):
        return "planned"
    if _EXAMPLE.search(mention.before.rpartition(";")[2]):
        return "example"
    around = f"{mention.before} {mention.after}"
    if _ANY_ONE.search(around) and is_test(mention.text):
        return "example"
    hedged = _STORY.search(around) or retells(around) or _may_be_renaming(before, after)
    return "hedged" if hedged else "asserted"


def _may_be_renaming(before: str, after: str) -> bool:
    """One arrow from old to new, as opposed to a longer chain, which is a flow."""
    step = before.rpartition(",")[2] + after.partition(",")[0]
    return bool(_ARROW.match(after.lstrip())) and len(_ARROW.findall(step)) == 1


def _is_log_entry(statement: Statement) -> bool:
    """The day of a paragraph's first sentence holds for the others."""
    opening = [statement, *statement.earlier(_SAMPLE_REACH)][-1]
    if opening.kind == "heading":
        return _is_record_title(opening.prose)
    return bool(_LOG_ENTRY.match(opening.prose))


def _is_record_title(heading: str) -> bool:
    return bool(_RECORD_TITLE.search(heading)) and not re.search(r"(?i)as of|updated", heading)


@lru_cache(64)
def _in_part(headings: tuple[str, ...]) -> Stance | None:
    """What the headings of a document's parts say of all their sections. Its title says less."""
    if any(map(_is_record_title, headings)):
        return "logged"
    for heading in headings[1:]:
        if _PAST_TOPIC.search(heading):
            return "logged"
        if _PLAN_TOPIC.search(heading):
            return "planned"
    return None


def _in_code(mention: Mention) -> Stance:
    line = mention.statement
    if line.language == "diff" and line.text.startswith("-"):
        return "past"
    own = _COMMENT.search(line.text)
    # A comment on a line of its own speaks for the lines below it.
    nearby = (_COMMENT.match(above.text.strip()) for above in line.earlier(_SAMPLE_REACH))
    heading = next(filter(None, nearby), None) if line.language != "tree" else None
    remark = " ".join(match[1] for match in (own, heading) if match)
    if _tells_of_removal(remark):
        return "past"
    if line.language != "tree" and (_BAD_SAMPLE.search(remark) or _BAN.search(remark)):
        return "banned"
    if _PLAN.search(remark):
        return "planned"
    # A file's name above a snippet says where such code would go.
    caption = line.language != "tree" and _CAPTION.match(line.text)
    if _EXAMPLE.search(remark) or (caption and mention.end <= caption.end()):
        return "example"
    if _ANY_ONE.search(remark) and is_test(mention.text):
        return "example"
    return "hedged" if _STORY.search(remark) or _FOREIGN.search(remark) else "asserted"


def _under(parent: Statement) -> Stance:
    """What a heading, or the sentence that leads into a list or a block, says of all below it."""
    prose = parent.prose.strip()
    label = parent.kind in ("heading", "row") or len(prose.split()) <= 4
    if parent.kind == "row" and _THEN_COLUMN.search(parent.text):
        return "past"
    if _is_log_entry(parent) and (parent.kind == "heading" or prose.endswith(":")):
        return "logged"
    if not label and not prose.endswith((":", "：")):
        return "hedged" if retells(prose) else "asserted"
    # Only its opening and its close speak of what follows.
    words = _CLAUSE_BREAK.split(prose)[-1].split()
    last_clause = " ".join([*words[:3], *words[3:][-5:]])
    if _tells_of_removal(prose) or (label and _PAST_TOPIC.search(prose)):
        return "past"
    if _FORBIDDEN_TOPIC.fullmatch(prose):
        return "banned"
    if label and parent.kind != "heading" and (_BAD_SAMPLE.search(prose) or _BAN.search(prose)):
        return "banned"
    if parent.previous and _SPELLS_OUT.match(prose) and _BAN.search(parent.previous.prose):
        return "banned"
    if not label and _BAN.search(last_clause):
        return "banned"
    if (_PLAN_TOPIC if label else _PLAN).search(last_clause):
        return "planned"
    if _EXAMPLE.search(prose):
        return "example"
    return "hedged" if _BAD_SAMPLE.search(prose) or _FOREIGN.search(prose) else "asserted"


def _tells_of_removal(prose: str) -> bool:
    prose = re.sub(r"\b(?:not|never) \w+ed\b", "", prose, flags=re.IGNORECASE)
    return bool(_GONE.search(prose) or _GONE_CJK.search(prose))
