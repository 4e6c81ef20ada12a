"""What each path claim refers to. If any fair reading holds, the claim holds."""

import posixpath
import re
from itertools import groupby, islice
from typing import NamedTuple

from ...codebase.filetypes import is_copied_in, is_program, is_test
from ...codebase.history import Change
from ...codebase.manifests.index import is_sample
from ..case import Case
from ..reading.stance import stance
from ..reading.statement import Statement
from .claims import PathClaim, path_claims

_MAX_CONTEXT = 8
_SOURCE_ROOT_DEPTH = 3
# One for each platform, say. With more, it stands for none of them.
_MAX_ABRIDGED = 4
_MOSTLY = 0.6
_FAITHFUL = 0.75
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[^\W_][_.-][^\W_]")
_IN_EVERY_FOLDER = {"index", "main", "mod", "lib", "app", "__init__", "config", "types", "utils"}
_HEADING_PATH = re.compile(r"[\w.-]++(?:/[\w.-]*+)++")


class Reading(NamedTuple):
    base: str
    path: str


class Resolved(NamedTuple):
    claim: PathClaim
    # Every place that it might start from, likeliest first.
    readings: tuple[Reading, ...]
    # The files or folders that it can mean now.
    present: tuple[str, ...] = ()
    # Otherwise what it meant, and the change that took that away.
    gone: Reading | None = None
    deletion: Change | None = None
    # Ignored, or outside the repository.
    uncheckable: bool = False
    # It is in a diagram that has been true of nearly all its entries.
    faithful: bool = False
    # No reading leads to `gone`: it only ends the same way.
    guessed: bool = False


def resolved_paths(case: Case) -> list[Resolved]:
    results: list[Resolved] = []
    named: dict[Statement, list[str]] = {}
    above = [m[0].strip("/") for h in case.memory.headings[:-1] for m in _HEADING_PATH.finditer(h)]
    for claim in case.once(path_claims):
        statement = claim.mention.statement
        around = (statement, *statement.earlier(3), *statement.parents())
        context = (folder for near in around for folder in reversed(named.get(near, ())))
        readings = _readings(case, claim, [*islice(context, _MAX_CONTEXT), *reversed(above)])
        resolved = Resolved(claim, readings)
        resolved = resolved if claim.is_pattern else resolve(case, resolved)
        results.append(resolved)
        meant = resolved.gone.path if resolved.gone else next(iter(resolved.present), None)
        if meant and len(resolved.present) <= 1 and claim.mention.form != "tree":
            is_file = case.code.is_file(meant) or (resolved.deletion or ("", ""))[1] == meant
            named.setdefault(statement, []).append(posixpath.dirname(meant) if is_file else meant)
    return [each for _, block in groupby(results, _diagram) for each in _as_drawn([*block])]


def _diagram(resolved: Resolved) -> Statement | None:
    return resolved.claim.mention.statement.diagram


def _as_drawn(block: list[Resolved]) -> list[Resolved]:
    """A diagram that was never mostly true is a sketch, and its likeness to old files is chance."""
    entries = [r for r in block if r.claim.mention.form == "tree" and not r.uncheckable]
    # The top is often the name of the checkout.
    entries = [entry for entry in entries if entry.present or "/" in entry.claim.path]
    entries = [entry for entry in entries if not entry.claim.is_pattern]
    if not entries:
        return block
    known = sum(bool(entry.present or entry.gone) for entry in entries) / len(entries)
    offered = stance(entries[0].claim.mention) == "example"
    if known >= (_FAITHFUL if offered else _MOSTLY):
        return [each._replace(faithful=known >= _FAITHFUL) for each in block]
    return [r if r.present else Resolved(r.claim, (), uncheckable=True) for r in block]


def resolve(case: Case, open_claim: Resolved) -> Resolved:
    code, claim, readings = case.code, open_claim.claim, open_claim.readings
    targets = [code.follow(reading.path) for reading in readings]
    if present := next((t for t in targets if t is not None and _exists(case, t)), None):
        return open_claim._replace(present=(present,))
    ending = posixpath.normpath(claim.path).strip("/")
    anywhere = () if claim.mention.form == "link" or claim.path[0] == "/" else (ending,)
    namesakes = tuple(
        path for name in anywhere for path in code.ending_in(name) or _abridged(case, claim, name)
    ) or tuple(path for name in anywhere if "/" in name for path in code.modules(name))
    gone = [r for r in readings if code.deletion(r.path) and _could_mean(case, claim, r)]
    if namesakes and not (gone and _meant_that_one(case, claim, gone[0])):
        return open_claim._replace(present=namesakes)
    guessed = not gone
    gone = gone or [reading for name in anywhere for reading in _gone_elsewhere(case, claim, name)]
    if None in targets or not readings or any(code.ignored(r.path) for r in gone[:1] or readings):
        return open_claim._replace(uncheckable=True)
    if not gone:
        return open_claim
    return open_claim._replace(gone=gone[0], deletion=code.deletion(gone[0].path), guessed=guessed)


def _readings(case: Case, claim: PathClaim, context: list[str]) -> tuple[Reading, ...]:
    mention, path = claim.mention, claim.path
    beside = posixpath.dirname(mention.statement.file)
    if not path:
        return (Reading("", mention.statement.file),)
    if path.startswith("/"):
        bases = [case.memory.folder, ""]
    elif mention.form == "link":
        bases = [beside, *case.folders]
    else:
        entered = [posixpath.join(f, e) for e in claim.entered for f in (case.memory.folder, "")]
        bases = [*entered, *context, *case.folders, beside]
    paths = [path.strip("/")]
    if mention.form == "tree" and "/" in path and not _ever_existed(case, path.partition("/")[0]):
        # The top of a diagram is often the name of the checkout.
        paths.append(path.partition("/")[2])
    readings = {posixpath.normpath(posixpath.join(b, p)): b for p in paths for b in bases[::-1]}
    ordered = sorted(readings, key=lambda full: bases.index(readings[full]))
    return tuple(Reading(readings[full], full) for full in ordered if not full.startswith("../"))


def _ever_existed(case: Case, path: str) -> bool:
    return case.code.exists(path) or bool(case.code.deletion(path))


def _exists(case: Case, path: str) -> bool:
    """Also as a module is imported, without its file's ending."""
    if case.code.exists(path):
        return True
    return "/" in path and any(m.startswith(f"{path}.") for m in case.code.modules(path))


def _abridged(case: Case, claim: PathClaim, written: str) -> list[str]:
    """The paths that it gives with folders left out, as a source root and a package often are.

    Outside a diagram, one missing folder is more likely a mistake, unless it is a module's `src`.
    """
    *folders, name = written.split("/")
    least = len(folders) + (1 if claim.mention.form == "tree" else _SOURCE_ROOT_DEPTH)

    def has_in_order(path: str) -> bool:
        remaining = iter(path.split("/")[:-1])
        return all(folder in remaining for folder in folders)

    def left_out(path: str) -> bool:
        if "." not in name and path.replace("/src/", "/").endswith(written):
            return True
        return path[path.find(folders[0]) :].count("/") >= least

    found = case.code.ending_in(name) if folders else ()
    fitting = [path for path in found if has_in_order(path)]
    return list(filter(left_out, fitting)) if len(fitting) <= _MAX_ABRIDGED else []


def _could_mean(case: Case, claim: PathClaim, gone: Reading) -> bool:
    """Leaving out a diagram's top is a guess: a single name must have been there to be drawn."""
    deletion = case.code.deletion(gone.path)
    as_written = claim.mention.form != "tree" or gone.path.endswith(claim.path.removeprefix("./"))
    if as_written or claim.path.count("/") > 1:
        return True
    return bool(deletion and case.line_written(claim.mention) < deletion.position)


def _meant_that_one(case: Case, claim: PathClaim, gone: Reading) -> bool:
    """Whether the line was about the path that is gone, though others end the same way."""
    deletion = case.code.deletion(gone.path)
    if not deletion or case.line_written(claim.mention) >= deletion.position:
        return False
    if claim.mention.form == "tree" or "/" in claim.path.strip("/"):
        return True
    # A bare name follows its file wherever that moves.
    successor = case.code.renamed(deletion) if deletion.path == gone.path else gone.path
    moved = posixpath.basename(successor or "") == posixpath.basename(gone.path)
    return gone.base == case.memory.folder != "" and not moved


def _gone_elsewhere(case: Case, claim: PathClaim, ending: str) -> list[Reading]:
    """The deleted paths with that ending which the memory can have meant, latest first."""
    found = [
        (deletion.position, path)
        for path in case.code.gone_ending_in(ending)
        if (deletion := case.code.deletion(path)) and not is_copied_in(path[: -len(ending)])
    ]
    # Both the place and the time would be guesses, had it gone before the memory named it.
    written = case.first_written(claim.mention) if found else 0
    found = [(position, path) for position, path in found if position >= written]
    if "/" in ending:
        found = [
            (at, path) for at, path in found if not _is_in_a_sample(case, path[: -len(ending)])
        ]
    if "/" not in ending:
        # A bare name is so easily another file's that it must have been there to see.
        found = [
            (position, path)
            for position, path in found
            if position > written and case.code.blob_at(path, written)
            if is_test(ending) or not is_test(path)
            if _is_recognisable(case, path)
        ]
    return [Reading(path[: -len(ending)].rstrip("/"), path) for _, path in sorted(found)[::-1]]


def _is_recognisable(case: Case, path: str) -> bool:
    """By its bare name. `config.json` or `notes.md` in some far folder is anybody's."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    if stem.lower() in _IN_EVERY_FOLDER:
        return False
    nearby = f"/{path}".startswith(f"/{case.memory.folder}") or case.memory.folder[0] == "."
    return is_program(path) + bool(_COMPOUND.search(stem)) + nearby >= 2


def _is_in_a_sample(case: Case, base: str) -> bool:
    """A fixture or an example has the paths of a user's project, which a memory may speak of."""
    inner = base.removeprefix(case.memory.folder)
    return is_sample(inner) or (is_test(inner) and inner.strip("/").count("/") > 0)
