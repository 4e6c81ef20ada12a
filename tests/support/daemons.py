"""Real `memvet daemon` and `memvet worker` processes, followed through their log."""

import json
import os
import signal
import subprocess
import threading

from .repos import MEMVET

PATIENCE_SECONDS = 180


class Service:
    """Use in a `with`: it waits for `ready` on the way in, and stops the process on the way out."""

    def __init__(self, *args, cwd, **env):
        self.events = []
        self._taken = set()
        self._ended = False
        self._changed = threading.Condition()
        self.process = subprocess.Popen(
            [MEMVET, *map(str, args)],
            cwd=cwd,
            env=os.environ | env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def wait_for(self, event, **fields):
        """The first such event that no earlier call has returned."""
        wanted = {"event": event, **fields}.items()

        def first():
            fresh = (n for n in range(len(self.events)) if n not in self._taken)
            return next((n for n in fresh if wanted <= self.events[n].items()), None)

        with self._changed:
            self._changed.wait_for(lambda: first() is not None or self._ended, PATIENCE_SECONDS)
            found = first()
            assert found is not None, f"no {dict(wanted)} in:\n{self.log}"
            self._taken.add(found)
            return self.events[found]

    def named(self, event):
        return [each for each in self.events if each["event"] == event]

    @property
    def log(self):
        return "\n".join(map(json.dumps, self.events))

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            self._reader.join(PATIENCE_SECONDS)

    def __enter__(self):
        try:
            self.ready = self.wait_for("ready")
        except BaseException:
            self.stop(signal.SIGKILL)
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                event = (
                    json.loads(line) if line.startswith("{") else {"event": "text", "text": line}
                )
                with self._changed:
                    self.events.append(event)
                    self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()


class Daemon(Service):
    """`memvet daemon` in `folder`, on a free loopback port."""

    def __init__(self, folder, *args, **env):
        super().__init__("daemon", "--port", "0", *args, cwd=folder, **env)

    @property
    def url(self):
        return self.ready["url"]

    def audited(self, commit):
        return self.wait_for("audited", commit=commit)


def write_server_settings(folder, repositories, **settings):
    """A team server's settings file, for repositories given as {name: address}."""
    settings = {"state": str(folder / "state"), "schedule": "1s"} | settings
    lines = [f"{key.replace('_', '-')} = {json.dumps(value)}" for key, value in settings.items()]
    for name, address in repositories.items():
        lines += ["[[repositories]]", f'name = "{name}"', f"url = {json.dumps(str(address))}"]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "server.toml").write_text("\n".join(lines) + "\n")
    return folder / "server.toml"


def publish(repo, folder):
    """Make `folder` a bare remote of `repo`, named origin."""
    repo.git("clone", "-q", "--bare", ".", str(folder))
    repo.git("remote", "add", "origin", str(folder))
    return folder


def commit_as_nobody():
    """For benchmarks, which run outside pytest's own home folder."""
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "Bench", f"GIT_{role}_EMAIL": "b@example.invalid"})
