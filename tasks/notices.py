"""What has been announced, so that any number of workers announce each thing once."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import delete

from .schema import notices
from .store import Store, insert_new


def claim_notices(store: Store, name: str, keys: Iterable[str], *, now: datetime) -> set[str]:
    """Those of `keys` that nobody has claimed before."""
    rows = [{"repository": name, "key": key, "at": now} for key in sorted(set(keys))]
    if not rows:
        return set()
    with store.write() as db:
        return set(db.scalars(insert_new(db, notices).returning(notices.c.key), rows))


def forget_notices(store: Store, name: str, keys: Iterable[str]) -> None:
    """For an announcement that could not be sent."""
    with store.write() as db:
        db.execute(delete(notices).where(notices.c.repository == name, notices.c.key.in_(keys)))
