"""The words by which a text shows its stance."""

import re

from .statement import CODE_MASK


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


GONE = _words(
    r"removed|removal|deleted|dropped|retired|renamed|replaced|replaces|supersede[sd]|obsolete"
    r"|gone|dissolved|eliminated|abandoned|reverted|ripped out|sunset|defunct|leftover"
    r"|no longer|any ?more|formerly|former|previously|originally|historical(?:ly)?|née"
    r"|(?:migrated|moved|switched|ported|extracted|split) (?:\S+ ){0,2}(?:from|off|away|out of)"
    r"|(?:migrated|relocated|converted|rewritten|rewrote) (?:\S+ +){0,10}from"
    r"|(?:was|were|has been|have been) (?:\w+ )?(?:moved|split|merged|folded)"
    r"|(?:seeded|adapted|forked) from|was (?:called|named)(?! ?[:.,])"
    r"|(?:folded|merged|consolidated) into"
    r"|(?<!is )(?<!are )(?<!be )used to (?:be|have|live|use|go|sit|exist)"
    r"|entfernt|gelöscht|umbenannt|ersetzt|früher|supprimée?s?|retirée?s?|renommée?s?|remplacée?s?"
    r"|eliminad[oa]s?|borrad[oa]s?|renombrad[oa]s?|removid[oa]s?|rimoss[oaie]|verwijderd"
    r"|usunię\w+|удал\w+|переименова\w+|больше не"
)
GONE_CJK = re.compile(
    r"削除|廃止|以前|旧|删除|刪除|移除|废弃|廢棄|弃用|不再|原来|曾经|삭제|제거|폐기"
)
STORY = _words(
    r"was|were|had|did|old|older|legacy|deprecat\w+|deletes|removes|drops"
    r"|before(?! (?:each|every|any|you|\w+ing)\b)|until|once|earlier|prior|stale|dead"
    r"|not|no|never|without|if|may|might|could|unless|their|upstream|external|user's|users'"
    r"|repo|repository|branch|fixed|became|now|vs|moved|wrong|instead|optional(?:ly)?|generated"
)
CONTRACTED_DENIAL = _words(r"(?:does|is|are|wo|ca)n['’]t")
FOREIGN = re.compile(
    r"[^\W\x00-\x7f]|\b(?:der|das|und|ist|nicht|wurde|les|est|une|dans|los|las|fue|que|una|foi"
    r"|het|een|niet|jest|nie|yang|che|della)\b"
)
CLAUSE_BREAK = re.compile(r";|\s[—–]\s|\s--?\s|\bbut\b|[,:.]\s+(?=use\b|prefer\b|call\b|run\b)")
_LIST_TAIL = rf"(?:{CODE_MASK}++[\s,/]*+(?:(?:or|and|nor)\s++)?)*+\[?$"
DENIED_BEFORE = re.compile(
    rf"\b(?:no|(?:not|n't) (?:yet )?have(?: an?)?|lacks(?: an?)?)\s++"
    rf"(?:[a-z-]++\s++){{0,2}}?{_LIST_TAIL}",
    re.IGNORECASE,
)
DENIED_AFTER = re.compile(
    r"\W*+(?:\w++\s++){0,2}?(?:(?:does|do|did)(?: not|n't) (?:yet |currently )?exist"
    r"|(?:is|are|has|have)(?: not|n't) (?:yet |been )*"
    r"(?:implemented|written|created|present|defined)"
    r"|(?:is|are) (?:absent|missing)|not yet (?:implemented|written|created)|none yet)",
    re.IGNORECASE,
)
BAN = _words(
    r"(?:do not|don't|never|must not|should not|shouldn't)"
    r"(?! \w+[^e]ed\b)"
    r"(?! (?:\w+ly |hand-)?(?:edit|modify|touch|change|delete|remove|forget|skip|bypass|commit))"
    r"|avoid|forbidden|banned|prohibited|instead of|rather than|in place of|unlike"
)
REJECTED = re.compile(rf"\b(?:not|nor|over|than)\s++(?:an?\s++|the\s++)?{_LIST_TAIL}", re.I)
BANNED_AFTER = re.compile(r"\W*(?:is|are) (?:banned|forbidden|prohibited|not allowed)", re.I)
PLAN = _words(
    r"would|planned|plan to|todo|in (?:the )?future|proposed|deferred"
    r"|upcoming|eventually|not yet|hypothetical"
    r"|will (?:be )?(?:add|creat|introduc|live|mov|becom)\w*|to be (?:added|created|written)"
)
TO_CREATE = re.compile(
    r"\b(?:create[sd]?|creating|generates?|name it|named|called|a new|touch|mkdir(?: -p)?)"
    r"\s++(?:(?:an?|the|new|file|folder|directory|module|at)\s++)*+\[?$",
    re.IGNORECASE,
)
DESTINATION = re.compile(
    r"(?:(?:^\W*|\b(?:always|and|or|please|be|to)\s+|[;:,]\s+)"
    r"(?:store|put|place|save|keep|write|written|document|record|log|output|generate|dump|create"
    r"|define|organi[sz]e)d?|\b(?:creates|generates|writes|produces|outputs|saves))\b"
    rf"[^;]*\b(?:in|into|to|under|inside)\s++(?:(?:the|an?)\s++)?{_LIST_TAIL}",
    re.IGNORECASE,
)
OUTPUT_ARGUMENT = re.compile(
    r"(?:\b(?:mkdir(?: -p)?|touch|tee|(?:cp|mv) (?:-\w+ )?[^\s-]\S*)| >>?|\s-o|--out[\w-]*)[ =]+$"
)
EXAMPLE = re.compile(
    r"\b(?:e\.g\b|for instance|such as|like\b|examples?\b|say\b|template"
    r"|f\.eks|[pt]\. ?e[xj]\b|z\. ?B\b|beispiel|e[xj]empl[eo]|например)|例えば|例如|比如|例[:：]",
    re.IGNORECASE,
)
NAMING_STYLE = _words(
    r"(?:pascal|camel|kebab|snake|upper)[_ -]?case|naming|backticks"
    r"|(?:prefixed|suffixed|descriptive) names"
)
IF_PRESENT_AFTER = re.compile(
    r"[^.;]{0,40}?\b(?:if|when|where) (?:(?:it|they|one|is|are) )*"
    r"(?:present|exists?|any|available|applicable)\b"
    r"|\W*\(optional\)",
    re.IGNORECASE,
)
IF_PRESENT_BEFORE = re.compile(
    rf"\b(?:if|when|unless)(?: there (?:is|are))?(?: (?:an?|the|no))?\s++{_LIST_TAIL}", re.I
)
UNTRACKED = _words(r"git-?ignored|untracked")
EXISTS_AFTER = re.compile(r"\W*+(?:\w++\s++){0,3}?(?:exists?|present|missing|absent)\b")
ANY_ONE = _words(r"(?:specific|single|individual|particular|one) (?:\w+ )?(?:test|spec|file)s?")
PAST_VERB = re.compile(
    r"\s++(?:once\s++)?(?:had|did|took|held|ran|made|used|\w{3,}(?<!e)ed)\s++"
    rf"(?!(?:by|in|for|to|with|from|at|on|as|via|under|when|if)\b)[\w{CODE_MASK}]"
)
PAST_TENSE = _words(r"was|were|had|did|(?:was|were|had|did)n't|at the time|back then")
TURNED_DOWN = re.compile(r"\b(?:REJECTED|ABANDONED|REVERTED|SUPERSEDED)\b")
ANOTHER_S = re.compile(rf"[a-z] [A-Z][\w.]+['’]s\s++(?:own\s++)?{_LIST_TAIL}")
GONE_BEFORE = re.compile(
    rf"(?:^\W*|[(,;:—–] ?|\bthen )(?:was|were|rename|delete|remove|replace)[ :]++"
    rf"(?:the )?{_LIST_TAIL}",
    re.IGNORECASE,
)
ARROW = re.compile(r"→|⇒|[-=]>")
PAST_TOPIC = _words(
    r"history|change ?log|(?:recent|latest|breaking) (?:changes|updates|fixes|work|improvements)"
    r"|migration (?:notes|guide)|release notes|rejected|alternatives|post-?mortem|incidents?"
    r"|why this (?:rule )?exists"
)
_DATE = (
    r"(?<![\w/.-])(?:20\d\d-[01]\d(?![\w/])"
    r"|(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (?:\d\d?,? )?20\d\d\b)"
)
# An entry of a log opens with its day, or with what was done.
LOG_ENTRY = re.compile(
    rf"\W*+(?:v?\d[\d.]*+\s++\W*+)?{_DATE}"
    r"|\W*+(?:Added|Fixed|Changed|Created|Implemented|Introduced|Refactored|Migrated|Moved|Bumped"
    rf"|Upgraded|Updated|Extracted|Converted)\s++(?!(?:by|in|at|on|via|when|with|to)\b)[a-z{CODE_MASK}]"
)
# Spec Kit ends each entry with the numbered feature that it was noted for.
FEATURE_TAG = re.compile(r"\(\d{3}-[a-z][\w-]++\)\s*+$")
TICKED = re.compile(r"`?\[[xX]\]`?\s")
RECORD_TITLE = re.compile(
    rf"{_DATE}|(?i:\b(?:implementation|migration|refactor\w*|session|completion|investigation)"
    r" (?:plan|summary|report|log)\b|\bupgrade guide|\bmigrati(?:on|ng) from)"
)
# The heading of a column of things as they were.
THEN_COLUMN = re.compile(
    r"(?:^|\|)\s*(?:v?\d+\.x|v\d+|was|legacy|previous|original|deprecated|instead of)\b"
    r"|\bfrom\s*\|\s*to\b",
    re.IGNORECASE,
)
CAPTION = re.compile(r"\s*(?://|#|--|/\*|<!--)\s*(?:(?:[Ff]ile|[Ii]n):? )?[\w@.\[(-]\S*\.\w+\b")
PATTERN_TOPIC = _words(r"recommended|suggested|typical|should|must|conventions?|patterns?|sample")
PLAN_TOPIC = _words(r"roadmap|planned|future|todo|backlog|next steps|proposal")
FORBIDDEN_TOPIC = re.compile(r"\W*(?:never|don'?ts?|do not|avoid|anti-?patterns?)(?: do)?\W*", re.I)
SPELLS_OUT = _words(r"(?:this|these|that) (?:includes?|means)|for example|examples?|e\.g")
BAD_SAMPLE = re.compile(
    r"❌|🚫|\b(?:bad|wrong|incorrect|before|old|don't|avoid|anti-?patterns?)\b", re.I
)
COMMENT = re.compile(r"(?:^|\s)(?:#|//|--\s|/\*|<!--)(.*)")
