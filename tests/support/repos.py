"""Real git repositories for tests, and the real `memvet` command run in them."""

import json
import os
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

MEMVET = str(Path(sys.executable).with_name("memvet"))
FIRST_DAY = date(2026, 3, 1)


class Repo:
    """Commits are a day apart, from FIRST_DAY, unless given a day."""

    def __init__(self, path):
        self.path = Path(path)
        self._next_day = FIRST_DAY

    @classmethod
    def create(cls, path):
        Path(path).mkdir(parents=True, exist_ok=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main")
        return repo

    def git(self, *args, **env):
        done = subprocess.run(
            ["git", *args], cwd=self.path, env=os.environ | env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Write text or bytes by path; None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def commit(self, files=None, message="change", day=None):
        self.write(files or {})
        day = date.fromisoformat(str(day)) if day else self._next_day
        self._next_day = day + timedelta(days=1)
        when = f"{day}T12:00:00Z"
        self.git("add", "-A")
        self.git(
            "commit", "-qm", message, "--allow-empty", GIT_AUTHOR_DATE=when, GIT_COMMITTER_DATE=when
        )
        return self.git("rev-parse", "HEAD")

    def memvet(self, *args, stdin="", **env):
        return subprocess.run(
            [MEMVET, *map(str, args)],
            cwd=self.path,
            env=os.environ | env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def json(self, *args, **options):
        done = self.memvet(*args, "--format", "json", **options)
        assert done.returncode in (0, 1) and done.stdout, done.stderr
        return json.loads(done.stdout)
