"""The names by which people call a package."""

import re
from functools import lru_cache

_SEPARATORS = re.compile(r"[\s._-]+")
_NO_SEPARATORS = str.maketrans("", "", " \n._-")
_DOMAIN = re.compile(r"^(?:org|com|io)\.|framework")
_HEART = re.compile(r"[/-](?:core|framework)$")
_AFFIX = re.compile(r"^(?:python|py|go|node|ruby)[-_]|[-_.](?:js|rs|go|py|python|ruby|rails|run)$")


@lru_cache(1 << 14)
def fold(name: str) -> str:
    """GoodJob, good_job and "good job" are one name."""
    return name.lower().translate(_NO_SEPARATORS)


def spellings(package: str) -> set[str]:
    """Folded names that mean this very package."""
    *path, last = package.replace(":", "/").split("/")
    # The end of `@types/node` or of `symfony/console` says nothing without its owner.
    telling = "." in package.partition("/")[0] or bool(_SEPARATORS.search(last))
    short = [last] if telling and path[:1] != ["@types"] else []
    return {fold(name) for name in (package, "/".join([*path[-1:], last]), *short)}


def own_names(package: str) -> set[str]:
    """Its spellings, and the name of the framework whose heart it is."""
    heart = fold(_HEART.sub("", package).removeprefix("@"))
    return spellings(package) | {heart, f"{heart}js", heart.removesuffix("css")}


def nicknames(package: str) -> set[str]:
    """Folded names that may mean this package, or a family that it belongs to."""
    *path, last = package.removeprefix("@types/").replace(":", "/").split("/")
    owner = path[-1].removeprefix("@").rpartition(".")[2] if path else ""
    words = _SEPARATORS.split(last)
    names = {
        last,
        _DOMAIN.sub("", last),
        owner,
        owner + last,
        *("".join(words[:n]) for n in (1, 2, 3)),
    }
    names |= {_AFFIX.sub("", name) for name in names} | {"".join(words[1:])}
    folded = {fold(name) for name in names if name}
    endings = {name.removesuffix(end) for name in folded for end in ("css", "js", "framework")}
    return folded | endings | {f"{name}js" for name in folded} | spellings(package)
