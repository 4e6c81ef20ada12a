"""The arguments that tools share, with their limits."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

MAX_TEXT = 1 << 20


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a NUL character")
    return text


_Plain = AfterValidator(_without_nul)

Line = Annotated[str, Field(max_length=4096), _Plain]
Lines = Annotated[list[Line], Field(max_length=100)]
Text = Annotated[str, Field(max_length=MAX_TEXT), _Plain]
Reason = Annotated[Line, Field(min_length=1, description="Why, for the person who decides.")]
MemoryName = Annotated[Line, Field(description="A memory's id, key or exact title.")]
Location = Annotated[
    Line | None, Field(description="A file or folder, from the repository's root.")
]
TaskId = Annotated[int, Field(ge=1, lt=1 << 31)]
Token = Annotated[Line, Field(description="From claim_refresh_task.")]
Page = Annotated[int, Field(ge=1, le=1_000_000)]
RepositoryName = Annotated[
    Line | None, Field(description="Needed only if your token reaches several repositories.")
]


class Metadata(BaseModel):
    """What a doctrine memory keeps apart from its text, in memory.toml. Null leaves it as it is."""

    model_config = ConfigDict(extra="forbid")

    title: Line | None = None
    summary: Line | None = None
    paths: Lines | None = None
    globs: Lines | None = None
    commands: Lines | None = None


def changes_in(metadata: Metadata | None) -> dict[str, object]:
    return metadata.model_dump(exclude_none=True) if metadata else {}
