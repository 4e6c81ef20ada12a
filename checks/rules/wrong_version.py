"""A stated version of a language, tool or dependency is not the one that the project has.

The nearest manifest or toolchain file decides, and a lock file where the manifest leaves room.
A version is as precise as it is written: "Rails 7" and "v7.x" hold for 7.2.1.

    - **Language**: Go 1.21+

is a contradiction when go.mod asks for 1.24. So is any version that a manifest named and has
moved on from. A remark on how an earlier version behaves is a suspect, as is a library's version
or a developers' pin that never matched.

What one module sets for its own tools is not the whole project's version.
A framework's name means its own package, or else packages of its family that go in step.

Versions of another time or of a feature ("since 1.21", "3.10+ syntax") are left alone, and so are
those in fenced blocks. It does not read CI workflows.
"""

import posixpath
import re
from collections.abc import Iterator

from ...codebase.filetypes import is_test
from ...codebase.history import Change
from ...codebase.manifests.formats import is_lock
from ...codebase.manifests.names import fold, own_names
from ...codebase.manifests.versions import as_written
from ..case import Case
from ..findings import Evidence
from ..packages.stated_versions import (
    Firmness,
    StatedVersion,
    firmness,
    stated_versions,
    usual_name,
)
from ..packages.version_sources import Source, departure, lock_departure, resolved, sources_by_name
from ..reading.stance import stance
from ..reading.statement import Statement
from ..verdicts import Broken, Contradicted, Doubted, Holds, Verdict


def check(case: Case) -> Iterator[Verdict]:
    for statement in case.statements:
        claims = list(_claims(case, statement))
        # "Zod 3 in the SDK, Zod 4 in the app" compares, and one side of it is enough.
        held = {claim.name for claim in claims if claim.holds()}
        for claim in claims:
            if claim.name in held:
                yield Holds(claim.stated.mention)
            elif stance(claim.stated.mention) in ("asserted", "hedged") and (
                fault := claim.fault()
            ):
                yield fault


def _claims(case: Case, statement: Statement) -> Iterator["_Claim"]:
    for stated in stated_versions(statement):
        known = sources_by_name(case.code)
        for written, start in stated.subjects:
            if sources := known.get(usual_name(written, stated.version)):
                if firm := firmness(stated, start, sources[0].tool):
                    yield _Claim(case, stated, written, firm, sources)
                break


class _Claim:
    def __init__(
        self, case: Case, stated: StatedVersion, written: str, firm: Firmness, sources: list[Source]
    ) -> None:
        self._case = case
        self._written = written
        self._firm = firm
        self._version = stated.version
        self._all = sources
        self.stated = stated
        self.name = usual_name(written, stated.version)
        self._near = self._nearest(sources)

    def holds(self) -> bool:
        # A product's generation can be part of its name, whatever the package's version.
        generation = re.compile(rf"[./_-]v{self.stated.mention.text}\b")
        if any(generation.search(source.requirement.name) for source in self._near):
            return True
        return any(source.names(self._version) for source in self._near) or any(
            source.names(self._version) for source in self._resolved(self._near)
        )

    def fault(self) -> Verdict | None:
        if self.stated.floor and self._firm != "declared":
            return None
        moved = [(c, s) for s in self._deciding() if (c := self._departure(s))]
        if moved:
            return self._moved(*max(moved, key=lambda m: (self._weight(m[1]), m[0].position)))
        return self._never_matched() if self._firm == "declared" else None

    def _nearest(self, sources: list[Source]) -> list[Source]:
        """Those where the memory speaks from or of; without any, all that are below it."""
        near = list(filter(self._is_spoken_of, sources))
        inside = f"{self._case.memory.folder}/".lstrip("/")
        return near or [source for source in sources if source.path.startswith(inside)]

    def _resolved(self, sources: list[Source]) -> list[Source]:
        """What locks and catalogs say, where the manifest leaves room for the stated version."""
        return [
            found
            for source in sources
            if source.allows(self._version) or not source.bounds
            for found in resolved(self._case.code, source)
        ]

    def _deciding(self) -> list[Source]:
        """A declared floor answers a stated one, whatever version developers have pinned."""
        speaking = list(filter(self._speaks, self._near))
        written = [source for source in speaking if source.bounds]
        if self.stated.floor:
            return [source for source in written if not source.bounds[0].pinned] or written
        return [*written, *(source for source in self._resolved(speaking) if source.bounds)]

    def _speaks(self, source: Source) -> bool:
        """Not a test's project, nor the odd one out among the packages of a family."""
        if is_test(source.path.removeprefix(self._case.memory.folder)):
            return False
        if any(map(self._is_itself, self._near)) or not source.bounds:
            return self._is_itself(source) or not source.bounds
        family = {s.requirement.name: s.bounds[0].low[:2] for s in self._near if s.bounds}
        return len(family) == 1 or [*family.values()].count(source.bounds[0].low[:2]) > 1

    def _is_at_hand(self, source: Source) -> bool:
        return _folder(source.path) in self._case.folders

    def _is_spoken_of(self, source: Source) -> bool:
        named = _folder(source.path) in self.stated.mention.statement.text
        return named or self._is_at_hand(source)

    def _is_a_local_choice(self, source: Source) -> bool:
        """Whether a module sets a tool for itself, below a manifest that speaks for the whole."""
        if not source.tool or self._is_spoken_of(source):
            return False
        name = posixpath.basename(source.path)
        return self._case.code.is_file(posixpath.join(self._case.memory.folder, name))

    def _weight(self, source: Source) -> tuple[bool, ...]:
        """An image only follows what the project decided, and a pin says more than a range."""
        headings = fold(" ".join(self._case.memory.headings[-1:]))
        names = (posixpath.basename(_folder(source.path)), source.path.partition(".")[0])
        spoken_of = any(len(name) > 2 and fold(name) in headings for name in names)
        return not _is_image(source), spoken_of, source.bounds[0].pinned

    def _is_itself(self, source: Source) -> bool:
        return source.tool or self.name in own_names(source.requirement.name)

    def _departure(self, source: Source) -> Change | None:
        case, mention = self._case, self.stated.mention
        if source.allows(self._version):
            return None
        if is_lock(source.path):
            return lock_departure(case.code, source, self._version, case.line_written(mention))
        # Only a declaration is surely about this project, even if it was wrong from the start.
        since = -1 if self._firm == "declared" else case.first_written(mention)
        return departure(case.code, source, self._version, since)

    def _moved(self, change: Change, source: Source) -> Broken | None:
        elsewhere = any(other.names(self._version) for other in self._all if not _is_image(other))
        if elsewhere and self._firm != "declared":
            return None
        # "Node 18+" stays true of a pin at 22, if no longer useful.
        loose = self.stated.floor and source.bounds[0].high is not None and not _is_floor(source)
        if loose and source.bounds[0].low >= self._version:
            return None
        lone_image = _is_image(source) and not all(map(_is_image, self._near))
        # A language's old version is often named in passing for what it brought.
        dating = self._firm == "passing" and source.tool and _is_floor(source)
        sure = self._firm != "observed" and not (loose or lone_image or dating)
        sure = sure and not self._is_a_local_choice(source)
        sure = sure and (not elsewhere or (source.tool and self._is_at_hand(source)))
        message, replacement, evidence = self._correction(source)
        agreed = all(s.names(source.bounds[0].low[: len(self._version)]) for s in self._deciding())
        mention = self.stated.mention
        # One number would not mend a list of ranges, or a line that repeats it in a link or a flag.
        text = mention.statement.text
        repeats = re.findall(rf"(?<![\d.]){re.escape(mention.text)}(?!\.?\d)", text)
        fixable = agreed and "||" not in text and len(repeats) == 1
        return Broken(mention, message, change.position, replacement, fixable, evidence, sure)

    def _never_matched(self) -> Verdict | None:
        deciding = self._deciding()
        named = any(source.names(self._version) for source in self._all)
        if not deciding or named or any(source.allows(self._version) for source in deciding):
            return None
        source = max(deciding, key=self._weight)
        low, mention = source.bounds[0].low, self.stated.mention
        message, replacement, evidence = self._correction(source)
        if self.stated.floor and not _is_floor(source):
            return None
        # Far from the real version, the number counts something else, or a service's releases.
        distance = abs(low[0] - self._version[0])
        dotted = len(self._version) > 1 or self._written[0].isupper() or self._written[0] == "."
        # Go and Python stay on one major version; Node and Java count them up.
        if source.tool and dotted and distance <= (10 if low[0] > 3 else 0):
            sure = self._version < low and not _is_image(source) and stance(mention) == "asserted"
            if self._is_a_local_choice(source):
                return None
            # What developers have pinned need not be what the project is built for.
            sure = sure and self._is_at_hand(source) and _is_floor(source)
            return Contradicted(mention, message, None, replacement, False, evidence, sure)
        same_series = len(self._version) > 1 and not distance
        exact = same_series or self.name == fold(source.requirement.name)
        if not source.tool and exact and dotted and distance <= 1:
            return Doubted(mention, message, None, replacement, evidence)
        return None

    def _correction(self, source: Source) -> tuple[str, str, Evidence]:
        name, spec, line = source.requirement
        message = f"{source.path} has {name} {spec}, not {self.stated.mention.text}"
        replacement = as_written(source.bounds[0].low[: len(self._version)])
        return message, replacement, self._case.quote(source.path, line, "the version now")


def _folder(path: str) -> str:
    """The folder that a manifest speaks for."""
    folder = posixpath.dirname(path)
    for tail in ("/gradle/wrapper", "/gradle", "/.mvn/wrapper", "/requirements"):
        folder = f"/{folder}".removesuffix(tail)[1:]
    return folder


def _is_floor(source: Source) -> bool:
    return source.requirement.spec.startswith(">") or (source.tool and not source.bounds[0].pinned)


def _is_image(source: Source) -> bool:
    name = posixpath.basename(source.path).lower()
    return "dockerfile" in name or "compose." in name or name == "containerfile"
