"""TOML documents that keep their comments and layout."""

from collections.abc import MutableMapping
from typing import Any, cast

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ...codebase.errors import MemvetError

Table = MutableMapping[str, Any]


def parse(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        raise MemvetError(f"it is not valid TOML: {error}") from error


def table_at(table: Table, *keys: str) -> Table | None:
    for key in keys:
        if key not in table:
            return None
        if not isinstance(table[key], dict):
            raise MemvetError(f"{key} is not a table")
        table = cast(Table, table[key])
    return table
