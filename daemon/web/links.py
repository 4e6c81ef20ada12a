"""One-time sign-in links, for whoever can open the database."""

import getpass
from datetime import UTC, datetime

from ...codebase.repository import Repository
from ...memories.store import git_author
from ...tasks.store import LOCAL
from ..registry import Registry
from .tokens import Access, create_link, create_link_for


def sign_in_link(registry: Registry, url: str, token_name: str | None = None) -> str:
    """Signs in as the token of that name, or else as the user, with every repository."""
    store, now = registry.store, datetime.now(UTC)
    if token_name:
        code = create_link_for(store, token_name, now)
    else:
        code = create_link(store, Access(_user(registry), "reviewer", None), now)
    return f"{url}/sign-in?code={code}"


def _user(registry: Registry) -> str:
    if registry.team:
        return getpass.getuser()
    with Repository(registry.repositories[LOCAL].folder) as repository:
        return git_author(repository).name
