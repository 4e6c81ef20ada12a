"""How often each memory was lately given to an assistant on this machine."""

import json
import os
import threading
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from ..codebase.repository import Repository

FORMAT = 1
_DAYS = 30


def usage(repository: Repository, today: date) -> Counter[str]:
    return sum(_recent(repository, today).values(), Counter[str]())


def count_usage(repository: Repository, ids: Iterable[str], today: date) -> None:
    """Two at once may lose a count, and a read-only state folder loses them all: no harm."""
    days = _recent(repository, today)
    days.setdefault(today.isoformat(), Counter()).update(ids)
    temporary = f"{_path(repository)}.{os.getpid()}.{threading.get_ident()}"
    with suppress(OSError):
        with open(temporary, "w", encoding="ascii") as file:
            json.dump({"format": FORMAT, "days": days}, file)
        os.replace(temporary, _path(repository))


def _recent(repository: Repository, today: date) -> dict[str, Counter[str]]:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        with open(_path(repository), "rb") as file:
            record = json.load(file)
        return {
            day: Counter({name: int(uses) for name, uses in counts.items()})
            for day, counts in record["days"].items()
            if record["format"] == FORMAT and 0 <= (today - date.fromisoformat(day)).days < _DAYS
        }
    return {}


def _path(repository: Repository) -> str:
    return os.path.join(repository.state_dir, "usage.json")
