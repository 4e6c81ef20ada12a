"""Any memory as one text for a person to read or edit: a store's gets front matter."""

from typing import Any

from .fields import fields_of, unknown
from .formats.front_matter import read_front_matter
from .formats.native import document_fields, with_document_fields
from .model import Fields, Memory, Scope

# What taking an entry out of the document means. For other fields it changes nothing.
_CLEARED: dict[str, Any] = dict.fromkeys(Scope._fields, ()) | {
    "summary": "",
    "weight": 0,
    "review_by": None,
    "relations": (),
}


def as_document(memory: Memory) -> str:
    return memory.text if memory.is_section else with_document_fields("", fields_of(memory))


def blank_document(fields: Fields) -> str:
    """For a new memory, with the entries that a person should think about."""
    return with_document_fields("---\ntitle:\npaths:\n---\n", Fields(body="") | fields)


def from_document(text: str) -> dict[str, Any]:
    """The fields of a store's memory, after a person edited its document."""
    for name in read_front_matter(text.split("\n")).entries:
        if name not in Fields.__annotations__:
            raise unknown("field", name, [n.replace("_", "-") for n in Fields.__annotations__])
    fields = document_fields(text)
    return dict(fields) if fields.keys() == {"body"} else _CLEARED | dict(fields)
