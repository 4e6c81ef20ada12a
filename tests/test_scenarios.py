"""Small repositories, each with the complete list of its contradictions."""

import tomllib
from pathlib import Path

import pytest

from support.checking import findings

SCENARIOS = sorted(Path(__file__).with_name("scenarios").glob("*.toml"))


@pytest.mark.parametrize("file", SCENARIOS, ids=lambda file: file.stem)
def test_exactly_the_expected_contradictions_are_found(repo, file):
    scenario = tomllib.loads(file.read_text("utf-8"))
    for commit in scenario["commit"]:
        repo.write(dict.fromkeys(commit.get("remove", [])) | commit.get("write", {}))
        for name, target in commit.get("link", {}).items():
            (repo.path / name).symlink_to(target)
        repo.commit()

    found = findings(repo, "contradiction")

    expected = scenario.get("expect", [])
    assert [(f.file, f.line) for f in found] == [(e["file"], e["line"]) for e in expected]
    for finding, wanted in zip(found, expected, strict=True):
        assert wanted["subject"] in finding.subject
        assert finding.text[finding.column - 1 :].startswith(finding.subject)
        if "now" in wanted:
            assert wanted["now"] in finding.text.replace(finding.subject, finding.replacement)
