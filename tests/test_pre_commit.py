"""The hooks in .pre-commit-hooks.yaml, installed and run by pre-commit itself."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from support.gates import start
from support.repos import Repo

ROOT = Path(__file__).parent.parent
SHIPPED = "cli daemon assistant tasks checks memories codebase".split()


def published(folder):
    """A repository of this source as it is now, committed or not."""
    for name in SHIPPED:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    Repo.create(folder).commit()
    return folder


def test_a_commit_that_only_deletes_a_file_is_caught(repo, tmp_path):
    start(repo)
    repo.commit({"src/billing.py": None})
    repo.git("rm", "-q", "src/auth.py")
    # pip builds and installs memvet, but borrows the dependencies, so that it needs no network.
    offline = {
        "PYTHONPATH": sysconfig.get_path("purelib"),
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",
        "PIP_IGNORE_INSTALLED": "1",
        "PIP_NO_BUILD_ISOLATION": "0",
        "PRE_COMMIT_HOME": str(tmp_path / "cache"),
    }
    done = subprocess.run(
        [sys.executable, "-m", "pre_commit", "try-repo", published(tmp_path / "memvet")],
        cwd=repo.path,
        env=os.environ | offline,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 1, done.stdout + done.stderr
    _, this_commit, every_memory = done.stdout.split("- hook id: ")
    assert "src/auth.py" in this_commit and "src/billing.py" not in this_commit
    assert "src/auth.py" in every_memory and "src/billing.py" in every_memory
