"""Environment variables that the code reads without spelling them out."""

from ...codebase.code import Code, shared
from ...codebase.languages import language_of
from ..symbols.uses import definitions, presence

# What hands a settings library its prefix without the underscore.
_PREFIXERS = ("SetEnvPrefix", "envconfig", "with_prefix")


@shared
def is_read_by_parts(code: Code, name: str) -> bool:
    """Whether a settings library may read it into a field: whole, or after a prefix."""
    if not name.isupper():
        return False
    if any(
        language_of(defined.path) == "python" for defined in definitions(code, name.lower()) or ()
    ):
        return True
    splits = [(name[:at], name[at + 1 :]) for at, letter in enumerate(name) if letter == "_" and at]
    return any(
        _is_prefix(code, prefix) or rest.startswith("_")
        for prefix, rest in splits
        if (field := rest.strip("_"))
        and (code.files_with(field) or code.files_with(field.replace("_", "")))
    )


def _is_prefix(code: Code, prefix: str) -> bool:
    if presence(code, f"{prefix}_") != "none":
        return True
    paths = (path for word in _PREFIXERS for path in code.files_with(f"{word} {prefix}"))
    return any(f'"{prefix}"'.lower() in code.text(path).lower() for path in paths)
