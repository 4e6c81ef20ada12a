import pytest

from memvet.memories.formats.instructions import read_instructions
from memvet.memories.formats.locations import Location
from memvet.memories.identity import find_again

BODY = "Preheat the oven before the first tray goes in, and turn each tray after ten minutes.\n"
OTHER = "# Web\n## Oven\nNothing to do with it.\n"


def sections(file, text):
    return read_instructions(file, text, Location("always", "", {})).memories


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("A.md", f"{OTHER}# Oven\nWholly new.\n", "A.md#oven"),
        ("A.md", f"# Heat\n{BODY}{OTHER}", "A.md#heat"),
        ("B.md", f"# Heat\n{BODY}", "B.md#heat"),
        ("B.md", f"{OTHER}# Heat\n{BODY.replace('ten', 'five')}", "B.md#heat"),
        ("A.md", OTHER, None),
        ("A.md", f"# One\n{BODY}# Two\n{BODY}", None),
    ],
)
def test_a_section_is_found_by_heading_path_then_by_body(file, text, expected):
    (memory,) = sections("A.md", f"# Oven\n{BODY}")
    found = find_again(memory, sections(file, text))
    assert (found and found.id) == expected
