"""A headless assistant's answer, out of whatever it printed."""

import json
import re
from typing import Any, Literal, cast

from pydantic import BaseModel, ValidationError

from ...codebase.errors import Refused
from ..results import faults_in
from ..tools.arguments import Metadata, Reason, Text

_TEXT = {"type": ["string", "null"]}
_LIST = {"type": ["array", "null"], "items": {"type": "string"}}


def _object(**properties: object) -> dict[str, object]:
    # Codex wants every property required, and no others allowed.
    strict = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **strict}


SCHEMA = _object(
    action={"type": "string", "enum": ["edit", "confirm", "archive", "release"]},
    text=_TEXT,
    metadata=_object(title=_TEXT, summary=_TEXT, paths=_LIST, globs=_LIST, commands=_LIST),
    reason={"type": "string"},
)

_OBJECT_START = re.compile(r'^[ \t]*(?=\{\s*")', re.MULTILINE)


class NoAnswer(Refused):
    """It printed something else, such as a request to log in."""


class Answer(BaseModel):
    action: Literal["edit", "confirm", "archive", "release"]
    text: Text | None = None
    metadata: Metadata | None = None
    reason: Reason


def read_answer(output: str) -> Answer:
    fields = _last_object(output)
    if "action" not in fields:
        # `claude --output-format json` wraps the answer in a report of the run.
        fields = fields.get("structured_output") or _last_object(str(fields.get("result")))
    try:
        return Answer.model_validate(fields)
    except ValidationError as error:
        raise Refused(f"the answer does not fit ({faults_in(error)})") from error


def _last_object(output: str) -> dict[str, Any]:
    """Models like to put a sentence or a code fence around their JSON."""
    decoder, found, end = json.JSONDecoder(strict=False), None, 0
    for match in _OBJECT_START.finditer(output):
        if match.end() >= end:
            try:
                found, end = decoder.raw_decode(output, match.end())
            except json.JSONDecodeError as error:
                end = error.pos
            except RecursionError:
                break
    if found is None:
        raise NoAnswer(
            'the answer holds no JSON object with "action", "text" and "reason"; '
            f"it ends with {output.strip()[-200:]!r}"
        )
    return cast(dict[str, Any], found)
