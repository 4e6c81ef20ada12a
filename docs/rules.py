"""Writes rules.md from the rules' own docstrings."""

from pathlib import Path

from memvet.checks.rules import RULES, describe

INTRODUCTION = """# Rules

A **contradiction** has positive evidence: the claim held at an earlier commit and no longer does,
or the one place in the code that decides it says otherwise. It fails `memvet check`. A
**suspect** is a reason to look, and fails only on request. "Not found" is never evidence.

No rule faults a sentence that tells of a removal, forbids something or plans it. A line written
after the change that broke it is a contradiction only if it is plain, present-tense English. An
example that is merely gone, with no successor, is a suspect. So is a name in a quoted or past-tense
sentence, in a search command or in a sample's comment, and one whose removal or successor the
memory tells of elsewhere. Ticked tasks and dated entries are records, and are left alone.

`memvet rule NAME` prints an entry. To silence a finding, see [ci.md](ci.md).
"""

entries = "".join(f"\n## {rule}\n\n{describe(rule)}\n" for rule in RULES)
Path(__file__).with_suffix(".md").write_text(INTRODUCTION + entries, encoding="utf-8")
