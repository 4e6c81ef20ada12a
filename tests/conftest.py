import os

import pytest
from hypothesis import HealthCheck, settings

from support.repos import Repo

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def isolated_from_the_user(tmp_path_factory):
    """No test sees the real home folder, git settings, or a surrounding CI job's variables."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[gc]\nauto = 0\n"
    )
    prefixes = ("GIT_AUTHOR", "GIT_COMMITTER", "GIT_CONFIG", "GITHUB_", "CLAUDE_", "XDG_")
    names = ("CI", "GIT_DIR", "GIT_INDEX_FILE", "NO_COLOR", "FORCE_COLOR", "EDITOR", "VISUAL")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(prefixes) or name in names:
                patch.delenv(name)
        # Otherwise each of the many child processes compiles memvet anew.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("HOME", str(home))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")
