"""Names apart from their style."""

import re
from functools import lru_cache


def parts_of(name: str) -> list[str]:
    """The words of a name in any style, in lower case."""
    return [part.lower() for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


@lru_cache(1 << 14)
def fold(name: str) -> str:
    """Equal for `FullJob`, `FULL_JOB` and `full-job`."""
    return "".join(parts_of(name))
