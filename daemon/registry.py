"""All that one process serves: its repositories, their database and the way to the workers."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from ..codebase.errors import MemvetError
from ..codebase.repository import Repository
from ..tasks.clones import Clone
from ..tasks.store import LOCAL, Store, local_store, sqlite_url
from .broker import Messages
from .http import origin_of
from .ownership import announced_url
from .pulse import Pulse
from .served import Served, ServedClone
from .settings import DEFAULT_PORT, DaemonSettings, RepositorySettings


class Unavailable(MemvetError):
    """The settings may be right, so systemd should try again."""

    exit_code = 75


class Registry:
    def __init__(self, settings: DaemonSettings, state: Path, store: Store) -> None:
        self.settings = settings
        self.state = state
        self.store = store
        self.team = bool(settings.repositories)
        self.public_url = settings.public_url
        self.pulse = Pulse()
        self.messages = Messages(settings.redis)
        self.repositories: dict[str, Served] = {}

    def healthy(self) -> bool:
        return not self.pulse.stalled()

    def url(self) -> str:
        """Where people reach the daemon, also when another process asks."""
        configured = origin_of(self.settings.host, self.settings.port or DEFAULT_PORT)
        return self.public_url or announced_url(self.state) or configured

    def add_checkout(self, folder: str, branch: str | None) -> None:
        shared = (self.store, self.messages.send, self.pulse.beat)
        self.repositories[LOCAL] = Served(LOCAL, folder, *shared, branch)

    def add_clone(self, entry: RepositorySettings) -> None:
        folder = self.state / "clones" / f"{entry.name}.git"
        self.repositories[entry.name] = ServedClone(
            *(entry.name, str(folder), self.store, self.messages.send, self.pulse.beat),
            branch=entry.branch,
            clone=Clone(folder, entry.remote, entry.branch, self.pulse.stop),
            forge=entry.forge,
            schedule=entry.schedule or self.settings.schedule,
        )


@contextmanager
def open_registry(settings: DaemonSettings, branch: str | None = None) -> Generator[Registry]:
    """A team server's repositories or, where the settings list none, the current checkout."""
    if settings.state:
        settings.state.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _team_store(settings, settings.state) as store:
            registry = Registry(settings, settings.state, store)
            for entry in settings.repositories:
                registry.add_clone(entry)
            yield registry
    else:
        with Repository() as repository, local_store(repository) as store:
            registry = Registry(settings, Path(repository.state_dir), store)
            registry.add_checkout(repository.root, branch)
            yield registry


def _team_store(settings: DaemonSettings, state: Path) -> Store:
    try:
        return Store(settings.database or sqlite_url(state / "queue.sqlite3"))
    except MemvetError as error:
        if settings.database and isinstance(error.__cause__, DBAPIError):
            raise Unavailable(str(error)) from error
        raise
