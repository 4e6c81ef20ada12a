"""One page of a long list, whether of memories, findings or tasks."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from ..codebase.errors import MemvetError

T = TypeVar("T")

PAGE_SIZE = 20


class Page(NamedTuple, Generic[T]):
    items: list[T]
    page: int
    size: int
    total: int

    @property
    def pages(self) -> int:
        return max(-(-self.total // self.size), 1)

    @property
    def next_page(self) -> int | None:
        return self.page + 1 if self.page < self.pages else None


def paged(items: Sequence[T], page: int = 1, size: int = PAGE_SIZE) -> Page[T]:
    start = offset_of(page, size)
    return Page(list(items[start : start + size]), page, size, len(items))


def offset_of(page: int, size: int) -> int:
    if page < 1 or size < 1:
        raise MemvetError("a page's number and size start at 1")
    return (page - 1) * size
