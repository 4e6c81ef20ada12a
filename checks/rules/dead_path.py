"""A file or folder that the memory names was moved or deleted.

Paths count in code spans, prose, commands, links, folder diagrams and `@` imports. Each is tried
from the memory's folder, its scope, a parent bullet, an earlier `cd`, the root, and as the end of
a longer path. If any of those exists, it holds. Otherwise history has to show that it once did.

    Prices are in `fares/table.go`.    (since moved to internal/tariff/table.go)

A move that git proves is fixable, unless a folder was merged into another, or the new file has
twins or a wholly other name. Ignored paths, placeholders and paths outside the repository cannot be
checked. A deleted data file that the code still names is only a suspect, since the program may
write it. So is a build's output, a hidden folder that the program looks for, a path whose place is
a guess, and one in a command or a fenced block that is neither drawn nor run.

Left alone are a diagram that was never mostly true, a file's name above a snippet or in a rule on
naming, what is there only "if present", a place to put things that held no code, and a name such as
`config.json` whose only match was in some far folder.
"""

from collections.abc import Iterator

from ..case import Case
from ..paths.resolution import resolved_paths
from ..paths.scopes import declared_path
from ..paths.verdicts import judge_path
from ..verdicts import Verdict


def check(case: Case) -> Iterator[Verdict]:
    imports = [declared_path(case, d) for d in case.declarations if d.language == "import"]
    for resolved in (*imports, *case.once(resolved_paths)):
        claim = resolved.claim
        if claim.path and not claim.is_pattern and (verdict := judge_path(case, resolved)):
            yield verdict
