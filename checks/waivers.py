"""Everything by which a change asks for less checking, listed for whoever reviews it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..memories.model import Memory
from ..memories.settings import SETTINGS_FILE
from .audit import Survey
from .baseline import BASELINE
from .change import Comparison
from .dismissals import Dismissals, dismissal_path
from .notices import Notice
from .suppression import Ignore, ignores_in

_LATER = "that takes effect once this change is merged"
# Each a file, a line and a message.
_Waivers = Iterator[tuple[str, int, str]]


def waivers(change: Comparison) -> list[Notice]:
    kinds = (_settings, _terms, _retirements, _ignores, _dismissals, _answers, _baseline)
    listed = [waiver for kind in kinds for waiver in kind(change)]
    return [Notice(file, line, "waiver", message) for file, line, message in listed]


def _settings(change: Comparison) -> _Waivers:
    own, applied = change.own_settings, change.after.settings
    file = own.file or SETTINGS_FILE
    for rule in own.disable:
        if rule not in applied.disable:
            yield file, 1, f"the rule {rule} is disabled; {_LATER}"
    if own.severity != applied.severity:
        yield file, 1, f"`severity` is raised to {own.severity}; {_LATER}"
    if own.fail_on != applied.fail_on:
        yield file, 1, f"`fail-on` is narrowed to {own.fail_on}; {_LATER}"


def _terms(change: Comparison) -> _Waivers:
    own_memories = {memory.id: memory for memory in change.own_memories}
    excluded: set[str] = set()
    for applied in change.after.collection.memories:
        if (own := own_memories.get(applied.id)) is None:
            excluded.add(applied.file)
            continue
        for term in ("severity", "lifespan", "tentative"):
            if (was := getattr(applied, term)) != (becomes := getattr(own, term)):
                message = f'"{own.title}" goes from {term}={was} to {term}={becomes}; {_LATER}'
                yield own.file, own.line, message
        deadlines = [m.review_by for m in change.origins[own.id] if m.review_by]
        if deadlines and (own.review_by is None or own.review_by > min(deadlines)):
            message = f'"{own.title}" is no longer due for review on {min(deadlines)}'
            yield own.file, own.line, message
    for file in sorted(excluded):
        yield file, 1, f"the settings now leave this file out; {_LATER}"


def _retirements(change: Comparison) -> _Waivers:
    continued: set[str] = set()
    for memory in change.after.collection.memories:
        continued.update(origin.id for origin in change.origins[memory.id])
        if memory.retired and change.origins[memory.id]:
            yield memory.file, memory.line, f'"{memory.title}" is retired as {memory.status}'
    unreadable = {problem.file for problem in change.after.collection.problems}
    removed: dict[str, list[Memory]] = defaultdict(list)
    for memory in change.before.collection.memories:
        if not memory.retired and memory.id not in continued and memory.file not in unreadable:
            removed[memory.file].append(memory)
    for file, memories in removed.items():
        yield file, 1, f"removed: {', '.join(map(_named, memories))}"


def _named(memory: Memory) -> str:
    severity = "" if memory.severity == "none" else f" (severity {memory.severity})"
    return f'"{memory.title}"{severity}'


def _ignores(change: Comparison) -> _Waivers:
    """A comment that is moved onto another finding counts as new."""

    def described(survey: Survey) -> Iterator[tuple[Ignore, tuple[object, ...]]]:
        for memory in survey.collection.memories:
            found = survey.report.examinations.get(memory.id)
            for ignore in ignores_in(memory, survey.snapshot.repository.cache):
                if found and not ignore.fault:
                    subjects = [f.subject for f in found.findings if ignore.covers(f)]
                    yield ignore, (ignore.rules, ignore.reason, *subjects)

    earlier = Counter(key for _, key in described(change.before))
    for ignore, key in described(change.after):
        earlier[key] -= 1
        if earlier[key] < 0:
            rules = ", ".join(ignore.rules)
            yield ignore.file, ignore.line, f"new ignore of {rules}: {ignore.reason}"


def _dismissals(change: Comparison) -> _Waivers:
    earlier = Dismissals(change.before.snapshot).by_id
    for new in Dismissals(change.after.snapshot).by_id.values():
        if new != earlier.get(new.id):
            what = f"{new.rule} for `{new.subject}` in {new.file}"
            yield dismissal_path(new.id), 1, f"new dismissal of {what}, by {new.by}: {new.reason}"


def _answers(change: Comparison) -> _Waivers:
    earlier = {silenced.finding.id for silenced in change.before.report.silenced}
    for finding, by in change.after.report.silenced:
        if by == "verification" and finding.id not in earlier:
            message = f"a new verification answers the suspect `{finding.subject}`"
            yield finding.file, finding.line, message


def _baseline(change: Comparison) -> _Waivers:
    base, snapshot = change.before.snapshot, change.after.snapshot
    if snapshot.files.get(BASELINE) not in (None, base.files.get(BASELINE)):
        yield BASELINE, 1, f"the baseline is rewritten; {_LATER}"
