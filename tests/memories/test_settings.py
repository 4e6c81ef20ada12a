import pytest

from memvet.codebase.errors import MemvetError
from memvet.memories.settings import Settings
from support.memories import by_id, catalog_of, doctrine_item, stored


def settings_of(repo, files):
    repo.commit(files)
    with catalog_of(repo) as catalog:
        return catalog.settings._replace(file=None)


@pytest.mark.parametrize(
    "files",
    [
        {"memvet.toml": 'fail-on = "suspect"\ndisable = ["dead-path"]\n'},
        {"memvet.toml": '\ufefffail_on = "Suspect"\r\n\r\ndisable = "dead-path"\r\n'},
        {"memvet.toml": '[tool.memvet]\nfail-on = "suspect"\ndisable = ["dead-path"]\n'},
        {"pyproject.toml": '[tool.memvet]\nfail-on = "suspect"\ndisable = ["dead-path"]\n'},
    ],
)
def test_spellings_give_the_same_settings(repo, files):
    assert settings_of(repo, files) == Settings(fail_on="suspect", disable=("dead-path",))


def test_a_broken_pyproject_that_does_not_concern_us_is_passed_over(repo):
    assert settings_of(repo, {"pyproject.toml": "[project"}) == Settings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("severty = 'high'", "unknown setting 'severty'; did you mean 'severity'"),
        ("severity = 'urgent'", "must be one of none, low, medium, high, critical"),
        ("severity = ", "not valid TOML.*line 1"),
        ("soft-tasks = -1", "whole number"),
        ("exclude = [1]", "list of strings"),
        ("branch = '--upload-pack=x'", "name of a branch"),
        ("[[memories]]\nseverity = 'high'", "needs its files"),
        ("[[memories]]\nfiles = ['a']\nlifspan = 'identity'", "did you mean 'lifespan'"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(repo, text, cause):
    with pytest.raises(MemvetError, match=f"memvet.toml: .*{cause}"):
        settings_of(repo, {"memvet.toml": text + "\n"})


def test_globs_set_what_a_memory_does_not_say_itself(repo):
    repo.commit(
        {
            "memvet.toml": "[[memories]]\nfiles = ['**']\nseverity = 'high'\n"
            "[[memories]]\nfiles = ['api/**']\nseverity = 'critical'\n",
            "AGENTS.md": "# A\n\nOne.\n\n# B\n<!-- memvet: severity=low -->\nTwo.\n",
            "api/AGENTS.md": "Three.\n",
            **stored("own", severity="none"),
            **doctrine_item(),
        }
    )
    severities = [memory.severity for memory in by_id(repo).values()]
    assert severities == ["high", "low", "critical", "none", "high"]
