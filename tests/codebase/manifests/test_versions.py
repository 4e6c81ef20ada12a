import pytest

from memvet.codebase.manifests.versions import as_version, bounds


@pytest.mark.parametrize(
    ("spec", "allowed", "refused"),
    [
        ("^1.2.3", "1 1.2 1.9", "1.1 2"),
        ("^0.2.3", "0.2.9", "0.3"),
        ("~1.2.3", "1.2.9", "1.3"),
        ("~> 7.2", "7.9", "8 7.1"),
        ("~=3.11.2", "3.11.9", "3.12"),
        (">=3.9, <3.13", "3.9 3.12", "3.8 3.13"),
        ("<=3.13,>=3.9,!=3.10", "3.13.1", "3.14"),
        ("v22", "22.3.0", "20 23"),
        ("18.x || 20.x", "18.1 20", "19"),
        ("1.2 - 1.4", "1.3 1.4.2", "1.5"),
        ("2.0.0-rc.1", "2.0", "2.1 1"),
    ],
)
def test_what_a_requirement_allows(spec, allowed, refused):
    versions = [*allowed.split(), *refused.split()]
    found = [v for v in versions if any(b.allows(as_version(v)) for b in bounds(spec))]
    assert found == allowed.split()


@pytest.mark.parametrize("spec", ["", "*", "workspace:1.0", "lts/*", "nightly-2026-01-01", "<3"])
def test_some_name_no_version(spec):
    assert bounds(spec) == []
