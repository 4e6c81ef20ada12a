import pytest

from support.checking import after_change, findings

BODY = "def NAME(tides, port):\n    return [t.height * port.scale for t in tides] + [12]\n"
BEFORE = {"sea/tides.py": BODY.replace("NAME", "chart_tides")}
RENAMED = {"sea/tides.py": BODY.replace("NAME", "plot_tides")}


def levels(repo, memory):
    after_change(repo, memory, BEFORE, RENAMED)
    return [finding.level for finding in findings(repo)]


@pytest.mark.parametrize(
    "memory",
    [
        "Draw them with `chart_tides`.",
        "Draw them with `chart_tides`; the first chart was a table.",
        "- Charts:\n  - Draw them with `chart_tides`.",
        "```python\nchart_tides(tides, port)  # draws them\n```",
    ],
)
def test_a_plain_claim_is_contradicted(repo, memory):
    assert levels(repo, memory) == ["contradiction"]


@pytest.mark.parametrize(
    "memory",
    [
        "The slow part was `chart_tides`.",
        "These figures were taken with:\n\n- `chart_tides` on one core",
        "- A cache for the charts is REJECTED\n  - Option A: keep what `chart_tides` gives",
        "It works as does Harbour's `chart_tides`.",
        "`grep -rn chart_tides sea` finds nothing.",
        "```python\nheights = []  # as for chart_tides(tides, port)\n```",
        "Example:\n\n```python\nchart_tides(tides, port)\n```",
        "- `plot_tides` is lazy.\n- `chart_tides` is eager.",
    ],
)
def test_a_line_that_may_stand_is_a_suspect(repo, memory):
    assert levels(repo, memory) == ["suspect"]


@pytest.mark.parametrize(
    "memory",
    [
        "- [x] Speed up `chart_tides`",
        "- `[x]` Speed up `chart_tides`",
        "- Charts through `chart_tides` (004-tide-charts)",
        "Use `chart_tides` when available.",
    ],
)
def test_a_record_or_an_option_is_no_claim(repo, memory):
    assert levels(repo, memory) == []
