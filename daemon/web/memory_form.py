"""A memory as the fields of a form, and a filled-in form as a change."""

from collections.abc import Mapping
from typing import Any

from ...memories.fields import CHOICES, fields_of
from ...memories.model import Memory, Scope
from ...tasks.model import Change

TRAITS = {name: CHOICES[name] for name in ("type", "lifespan", "trust", "severity")}

Form = dict[str, str]


def form_of(memory: Memory, proposed: Change | None = None) -> Form:
    """Only doctrine keeps a memory's fields apart from its text."""
    form = {"text": (proposed and proposed.text) or memory.text}
    if memory.source != "doctrine":
        return form
    fields: dict[str, Any] = {**fields_of(memory), **(proposed.fields if proposed else {})}
    form |= {name: fields[name] for name in ("title", "summary", *TRAITS)}
    return form | {name: "\n".join(fields[name]) for name in Scope._fields}


def change_of(typed: Form, shown: Form, kept: Mapping[str, Any] | None = None) -> Change:
    """Fields that were left as shown are not written, so they keep their spelling."""
    fields = {
        name: value.split("\n") if name in Scope._fields else value
        for name, value in typed.items()
        if name != "text" and value != shown[name]
    }
    return Change("edit", typed["text"], {**(kept or {}), **fields})
