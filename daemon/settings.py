"""The team server's settings file, and the defaults of a daemon that has none."""

import ipaddress
import os
import re
import tomllib
from collections import Counter
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from ..codebase.errors import MemvetError
from ..codebase.snapshot import as_text
from ..tasks.remotes import Remote, is_path, split_url
from .schedules import Schedule

DEFAULT_PORT = 7457
MAX_SETTINGS_BYTES = 1 << 20

_NAME = re.compile(r"\w[\w.-]{0,99}")


@contextmanager
def _as_invalid() -> Generator[None]:
    """Pydantic adds the setting's place to a ValueError, and to no other."""
    try:
        yield
    except MemvetError as error:
        raise ValueError(str(error)) from error


@_as_invalid()
def _schedule(text: object) -> Schedule:
    return Schedule(str(text))


def _url_with(*schemes: str) -> AfterValidator:
    @_as_invalid()
    def check(url: str) -> str:
        if split_url(url).scheme not in schemes:
            raise ValueError(f"it must start with {schemes[0]}://")
        return url

    return AfterValidator(check)


def _origin(url: str) -> str:
    parts = split_url(url)
    if parts.path.strip("/") or parts.query or parts.username or not parts.hostname:
        raise ValueError("give a scheme and a host alone, such as https://memvet.example.com")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def _folded(word: object) -> str:
    return str(word).strip().lower()


ScheduleText = Annotated[Schedule, PlainValidator(_schedule)]


class _Table(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        alias_generator=lambda name: name.replace("_", "-"),
        validate_by_name=True,
        str_strip_whitespace=True,
        hide_input_in_errors=True,
    )


class RepositorySettings(_Table):
    url: str = Field(min_length=1, repr=False)
    name: str = ""
    branch: str | None = Field(None, pattern=r"^[^\s~^:?*\[\\]+$")
    schedule: ScheduleText | None = None
    forge: Annotated[Literal["github", "gitlab"], BeforeValidator(_folded)] | None = None

    @property
    def remote(self) -> Remote:
        return Remote.parse(self.url)

    @model_validator(mode="after")
    def _named(self) -> Self:
        with _as_invalid():
            remote = self.remote
        self.name = self.name or remote.name
        if not _NAME.fullmatch(self.name):
            raise ValueError(f"set `name` to letters, digits and . _ -, not {self.name!r}")
        return self


class AgentSettings(_Table):
    """`memvet work`, on a schedule."""

    command: str = Field(min_length=1)
    schedule: ScheduleText = Schedule("1h")
    tasks: int = Field(10, ge=1)
    minutes: int = Field(30, ge=1)


class DaemonSettings(_Table):
    """With no repositories, the daemon serves the checkout that it was started in."""

    version: Literal[1] = 1
    state: Path | None = None
    host: str = "127.0.0.1"
    port: int | None = Field(None, ge=0, le=65535)
    public_url: Annotated[str, _url_with("https", "http"), AfterValidator(_origin)] | None = None
    database: Annotated[str, _url_with("postgresql", "postgres")] | None = Field(None, repr=False)
    redis: Annotated[str, _url_with("redis", "rediss", "unix")] | None = Field(None, repr=False)
    webhook: Annotated[str, _url_with("https", "http")] | None = Field(None, repr=False)
    threads: int = Field(2, ge=1, le=16)
    schedule: ScheduleText = Schedule("1m")
    agent: AgentSettings | None = None
    repositories: list[RepositorySettings] = []

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.redis and not self.database:
            raise ValueError("`redis` needs `database` too: workers cannot share SQLite")
        if not self.public_url and not _is_loopback(self.host):
            raise ValueError("a `host` beyond loopback needs `public-url`, the address people use")
        for name, count in Counter(each.name.casefold() for each in self.repositories).items():
            if count > 1:
                raise ValueError(f"{count} repositories are called {name!r}; give each a `name`")
        return self


def settings_for(config: str | None) -> DaemonSettings:
    if not config:
        return DaemonSettings.model_validate({})
    try:
        settings = DaemonSettings.model_validate(_read(config))
    except ValidationError as error:
        raise MemvetError(f"{config}: {'; '.join(map(_problem, error.errors()))}") from None
    if not settings.repositories:
        raise MemvetError(f'{config} lists no repository; add [[repositories]] with url = "..."')
    _anchor_paths(settings, Path(config).absolute().parent)
    return settings


def _read(config: str) -> dict[str, Any]:
    try:
        with open(config, "rb") as file:
            content = file.read(MAX_SETTINGS_BYTES + 1)
        if len(content) > MAX_SETTINGS_BYTES:
            raise MemvetError(f"{config} is larger than the limit of 1 MiB")
        return tomllib.loads(as_text(content))
    except OSError as error:
        raise MemvetError(f"cannot read {config}: {error.strerror}") from error
    except tomllib.TOMLDecodeError as error:
        raise MemvetError(f"{config} is not valid TOML: {error}") from error


def _anchor_paths(settings: DaemonSettings, folder: Path) -> None:
    settings.state = folder / (settings.state or Path("/var/lib/memvet")).expanduser()
    for repository in settings.repositories:
        if is_path(repository.url):
            repository.url = str(folder / os.path.expanduser(repository.url))


def _problem(error: ErrorDetails) -> str:
    """Never quotes a value, which may be a credential."""
    place = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in error["loc"])
    if error["type"] == "extra_forbidden":
        key = str(error["loc"][-1])
        if key.replace("-", "_") in DaemonSettings.model_fields:
            return f"`{key}` belongs at the top of the file, above any line in [brackets]"
        return f"unknown setting `{place}`; docs/server.md lists the settings"
    return ": ".join(filter(None, (place, error["msg"].removeprefix("Value error, "))))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
