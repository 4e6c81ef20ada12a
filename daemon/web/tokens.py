"""Who may come in. Tokens, one-time links and browser sessions are all kept as digests."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, select, update

from ...codebase.errors import MemvetError, Refused
from ...tasks.schema import tokens
from ...tasks.store import Store, insert_new

Role = Literal["assistant", "reviewer"]
Kind = Literal["token", "link", "session"]

LINK_LIFE = timedelta(minutes=15)
SESSION_LIFE = timedelta(days=30)

_LIVES: dict[Kind, timedelta] = {"link": LINK_LIFE, "session": SESSION_LIFE}
# Noting every use would make each request a write.
_USE_NOTED_EVERY = timedelta(hours=1)
_NAME = re.compile(r"\w[\w .@+'-]{0,99}")


class Access(NamedTuple):
    name: str
    role: Role
    # None: every repository.
    repositories: Sequence[str] | None

    def sees(self, repository: str) -> bool:
        return self.repositories is None or repository in self.repositories


class Token(NamedTuple):
    name: str
    kind: Kind
    role: Role
    repositories: Sequence[str] | None
    created_at: datetime
    last_used_at: datetime | None
    revoked_at: datetime | None


def create_token(store: Store, access: Access, now: datetime) -> str:
    """The secret, which cannot be had again."""
    if not _NAME.fullmatch(access.name):
        raise MemvetError("a token's name is up to 100 letters, digits, spaces and . @ + ' _ -")
    with store.write() as db:
        return _issue(db, "token", access, now)


def create_link(store: Store, access: Access, now: datetime) -> str:
    with store.write() as db:
        return _issue(db, "link", access, now)


def create_link_for(store: Store, name: str, now: datetime) -> str:
    """A link that signs in as the token called `name`, and ends with it."""
    with store.write() as db:
        token = _live(db, now, tokens.c.kind == "token", tokens.c.name == name)
        if token is None:
            raise _no_such_token(name)
        return _issue(db, "link", _reviewer(token), now, token.id)


def list_tokens(store: Store, now: datetime) -> list[Token]:
    """Also the browsers that were signed in without a token, so that nothing has access unseen."""
    alone = (tokens.c.kind == "session") & tokens.c.parent_id.is_(None) & _in_force(now)
    query = select(*(tokens.c[name] for name in Token._fields))
    with store.read() as db:
        rows = db.execute(query.where((tokens.c.kind == "token") | alone).order_by(tokens.c.id))
        return [Token(*row) for row in rows]


def revoke_token(store: Store, name: str, now: datetime) -> None:
    """Also ends the links and sessions of that name."""
    with store.write() as db:
        if not _revoke(db, now, tokens.c.name == name):
            raise _no_such_token(name)


def authenticate(store: Store, kind: Kind, secret: str, now: datetime) -> Access | None:
    with store.read() as db:
        row = _live(db, now, tokens.c.kind == kind, _matches(secret))
    if row and (row.last_used_at is None or now - row.last_used_at > _USE_NOTED_EVERY):
        with store.write() as db:
            used = tokens.c.id.in_((row.id, row.parent_id or row.id))
            db.execute(update(tokens).where(used).values(last_used_at=now))
    return _access(row) if row else None


def start_session(store: Store, secret: str, now: datetime) -> str:
    """Trade a reviewer's token, or a link's one use, for the secret of a browser's session."""
    with store.write() as db:
        row = _live(db, now, tokens.c.kind != "session", _matches(secret))
        if row is None or (row.kind == "link" and not _revoke(db, now, tokens.c.id == row.id)):
            raise Refused("that token or link is wrong, revoked, used already or too old")
        db.execute(delete(tokens).where(tokens.c.expires_at < now))
        parent = row.id if row.kind == "token" else row.parent_id
        return _issue(db, "session", _reviewer(row), now, parent)


def end_session(store: Store, secret: str, now: datetime) -> None:
    with store.write() as db:
        _revoke(db, now, (tokens.c.kind == "session") & _matches(secret))


def _issue(
    db: Connection, kind: Kind, access: Access, now: datetime, parent: int | None = None
) -> str:
    secret = f"memvet_{secrets.token_hex(24)}"
    row = access._asdict() | {"kind": kind, "digest": _digest(secret), "parent_id": parent}
    row |= {"created_at": now, "expires_at": now + _LIVES[kind] if kind in _LIVES else None}
    if db.scalar(insert_new(db, tokens).values(row).returning(tokens.c.id)) is None:
        raise Refused(f"a token is already called {access.name!r}; revoke it, or use another name")
    return secret


def _live(db: Connection, now: datetime, *conditions: ColumnElement[bool]) -> Row[Any] | None:
    # A session may have been started while its token was being revoked.
    parent = tokens.alias()
    orphaned = exists().where(parent.c.id == tokens.c.parent_id, parent.c.revoked_at.is_not(None))
    return db.execute(select(tokens).where(*conditions, _in_force(now), ~orphaned)).first()


def _revoke(db: Connection, now: datetime, condition: ColumnElement[bool]) -> int:
    change = update(tokens).where(condition, _in_force(now)).values(revoked_at=now)
    return db.execute(change).rowcount


def _in_force(now: datetime) -> ColumnElement[bool]:
    unexpired = tokens.c.expires_at.is_(None) | (tokens.c.expires_at > now)
    return tokens.c.revoked_at.is_(None) & unexpired


def _matches(secret: str) -> ColumnElement[bool]:
    return tokens.c.digest == _digest(secret.strip())


def _digest(secret: str) -> str:
    # The secrets are random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def _access(row: Row[Any]) -> Access:
    return Access(row.name, row.role, row.repositories)


def _reviewer(row: Row[Any]) -> Access:
    if row.role != "reviewer":
        raise Refused("that is an assistant's token; only a reviewer's opens the review page")
    return _access(row)


def _no_such_token(name: str) -> MemvetError:
    return MemvetError(f"no token in use is called {name!r}; `memvet token list` shows them")
