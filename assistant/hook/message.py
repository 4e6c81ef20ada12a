"""The hook's words. They state facts: editors distrust hook output that gives orders."""

from collections.abc import Sequence

from ...checks.findings import Finding
from ...tasks.waiting import Waiting

# Claude Code shows only a preview of anything over 10,000 UTF-16 units.
MAX_UNITS = 9500
_LIST_CHARACTERS = 3000
_LINE_CHARACTERS = 400
_CUT = "\n(memvet cut this short; `memvet check` and `memvet memory retrieve` give the rest.)"


def false_statements(lead: str, findings: Sequence[Finding]) -> str:
    lines = [lead]
    room = _LIST_CHARACTERS
    for number, finding in enumerate(findings):
        line = f"- {finding.file}:{finding.line}: {finding.message}"
        if finding.subject not in finding.message:
            line += f' (it says "{finding.subject}")'
        if finding.replacement and finding.replacement not in finding.message:
            line += f" ({'now' if finding.fixable else 'perhaps'} `{finding.replacement}`)"
        line = " ".join(line.split())[:_LINE_CHARACTERS]
        if (room := room - len(line)) < 0:
            lines.append(f"- and {len(findings) - number:,} more, which `memvet check` lists")
            break
        lines.append(line)
    return "\n".join(lines) if findings else ""


def tasks_waiting(waiting: Waiting) -> str:
    counts = (
        f"{waiting.open:,} open (claim_refresh_task takes one)" if waiting.open else "",
        f"{waiting.proposed:,} waiting for a person (`memvet review`)" if waiting.proposed else "",
    )
    return f"memvet: refresh tasks: {', '.join(filter(None, counts))}." if any(counts) else ""


def capped(text: str) -> str:
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * MAX_UNITS:
        return units.decode("utf-16-le")
    kept = units[: 2 * (MAX_UNITS - len(_CUT))].decode("utf-16-le", "ignore")
    # Half a paragraph could be a false statement without its correction.
    return kept.rpartition("\n\n")[0] + _CUT
