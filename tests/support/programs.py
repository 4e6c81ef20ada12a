"""Programs that some tests need, and that a contributor's machine may lack."""

import os
import shutil

import pytest


def need(name, *folders):
    """The path of a program. Without it the test is skipped, except in CI, where it fails."""
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    if found:
        return found
    if os.environ.get("MEMVET_TESTS_SKIP_NOTHING"):
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")
