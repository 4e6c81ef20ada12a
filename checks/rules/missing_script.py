"""A command runs a script, target or program of the project that is gone.

It reads commands for npm, pnpm, yarn, bun, make, just, task, poe and Composer, and the project's
own programs, bare or after `uv run`, `poetry run` or `cargo run --bin`. It follows `cd`, `-C`,
workspace selectors and included files.

    Run `npm run typedoc` to build the reference.

is a contradiction once a commit takes `typedoc` out of `scripts`. If that commit gave the same
recipe a new name, the finding is fixable. A script that never existed is a suspect, as is one
that is left only in a package which the memory's file names.

It cannot see targets that are computed, or that come from a file outside the repository.
"""

import re
from collections.abc import Iterator

from ...codebase.manifests.index import is_sample, programs
from ...codebase.manifests.names import fold
from ...codebase.manifests.scripts import Offer, Removal, file_names, offer
from ...codebase.manifests.timeline import reach, tenures
from ..case import Case
from ..packages.invocations import Invocation, invocations
from ..packages.script_files import everywhere, latest_removal, runs_elsewhere, script_files
from ..packages.traces import is_provided
from ..reading.commands import Command
from ..symbols.claims import is_stand_in
from ..verdicts import Broken, Doubted, Holds, Unresolved, Verdict

_NOUNS = {"make": "target", "just": "recipe", "task": "task", "poe": "task", "program": "program"}
_PLACEHOLDER = re.compile(r"[A-Z_]+|script|target|task|recipe|x")


def check(case: Case) -> Iterator[Verdict]:
    for command in case.commands:
        for invocation in () if runs_elsewhere(case, command) else invocations(command.words):
            if verdict := _judge(case, command, invocation):
                yield verdict
            if not isinstance(verdict, Holds | Broken):
                # What follows an unknown word is more likely prose than another target.
                break


def _judge(case: Case, command: Command, invocation: Invocation) -> Verdict | None:
    code, kind, mention = case.code, invocation.kind, invocation.name
    name = mention.text
    if kind == "program":
        return _judge_program(case, command, invocation)
    near = script_files(case, command, invocation)
    offers = [offer(code, kind, path) for path in near]
    if any(offered.may_have(name) for offered in offers):
        return Holds(mention) if any(name in offered.scripts for offered in offers) else None
    if invocation.or_binary and is_provided(code, name):
        return None
    lost = latest_removal(code, kind, near, name)
    if name in everywhere(code, kind):
        if not lost or case.line_written(mention) >= lost.change.position:
            return Holds(mention)
        return _broken(case, invocation, lost, sure=not _may_mean_another(case, invocation))
    if lost := lost or _removal_elsewhere(case, invocation):
        return _broken(case, invocation, lost)
    made_up = _PLACEHOLDER.fullmatch(name) or is_stand_in(name)
    if invocation.or_binary or made_up or not _is_command(command, name):
        return None
    if not (offers := [offered for offered in offers if offered.scripts]):
        return None
    # With a dot it may be a file, which make can build by a rule of its own.
    return Unresolved(mention) if code.shallow or "." in name else _never_there(invocation, offers)


def _judge_program(case: Case, command: Command, invocation: Invocation) -> Verdict | None:
    code, mention = case.code, invocation.name
    if mention.text in programs(code):
        return Holds(mention)
    bare = mention == command.words[0]
    if bare:
        # Any code span might be a program's name, so only what left lately is looked for.
        runs = len(command.words) > 1 or mention.statement.kind == "code"
        lost = _removal_elsewhere(case, invocation) if runs else None
    elif not is_provided(code, mention.text) and not mention.text.startswith("python"):
        lost = latest_removal(
            code, "program", script_files(case, command, invocation), mention.text
        )
    else:
        return None
    if not lost or is_provided(code, mention.text) or code.ending_in(f"bin/{mention.text}"):
        return None
    # A program that moved to a repository of its own may still be installed.
    return _broken(case, invocation, lost, bool(lost.change.new) or not bare)


def _may_mean_another(case: Case, invocation: Invocation) -> bool:
    """Whether a fragment still has the script, or a package that the memory's file names."""
    if invocation.packages or invocation.file:
        return False
    paths = everywhere(case.code, invocation.kind)[invocation.name.text]
    if invocation.folder:
        return any(f"/{invocation.folder.strip('./')}/" in path for path in paths)
    file = invocation.name.statement.file
    text = (case.code.text(file) if case.code.blob(file) else case.memory.body).lower()
    fragment = any(path.rpartition("/")[2] not in file_names(invocation.kind) for path in paths)
    return fragment or any(path.lower().split("/")[-2:][0] in text for path in paths)


def _removal_elsewhere(case: Case, invocation: Invocation) -> Removal | None:
    """From any manifest that had the name when the memory's file first did."""
    mention = invocation.name
    stays = tenures(case.code, reach(case.code, case.born(mention))).get(mention.text, [])
    stays = [stay for stay in stays if stay.kind == invocation.kind and not is_sample(stay.path)]
    ended = [Removal(stay.end, stay.line, stay.successor) for stay in stays if stay.end]
    if not stays or len(ended) < len(stays):
        return None
    last = max(ended, key=lambda lost: lost.change.position)
    if case.first_written(mention) >= last.change.position:
        return None
    code, kind = case.code, invocation.kind
    known = programs(code) if kind == "program" else everywhere(code, kind)
    return last if last.successor in known else last._replace(successor=None)


def _broken(case: Case, invocation: Invocation, lost: Removal, sure: bool = True) -> Broken | None:
    mention, (change, line, successor) = invocation.name, lost
    noun = _NOUNS.get(invocation.kind, "script")
    evidence = case.quote_removed(change, line, f"the {noun} as it was") if line else None
    wrapped = evidence and re.search(rf':\s*"{re.escape(mention.text)}[ "]', evidence.text)
    if invocation.or_binary and invocation.kind == "npm" and wrapped:
        # The script only ran a binary of the same name, which the runner still finds.
        return None
    fate = f"was renamed `{successor}` in" if successor else "was removed from"
    message = f"the {noun} `{mention.text}` {fate} {change.path}"
    return Broken(mention, message, change.position, successor, True, evidence, sure)


def _is_command(command: Command, name: str) -> bool:
    """An untagged block may hold English, such as "make sure" and "just run it"."""
    statement = command.words[0].statement
    tagged = statement.kind != "code" or statement.language not in ("", "text")
    return tagged or not name.isalpha() or command.words[0].text not in ("make", "just", "task")


def _never_there(invocation: Invocation, offers: list[Offer]) -> Doubted:
    from rapidfuzz import fuzz

    mention = invocation.name
    names = sorted(name for offered in offers for name in offered.scripts)
    nearest = max(names, key=lambda name: fuzz.ratio(fold(name), fold(mention.text)))
    guess = nearest if fuzz.ratio(fold(nearest), fold(mention.text)) >= 80 else None
    noun = _NOUNS.get(invocation.kind, "script")
    message = f"{offers[0].files[0]} has no {noun} `{mention.text}`"
    return Doubted(mention, message, replacement=guess)
