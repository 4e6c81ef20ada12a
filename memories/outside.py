"""Memories that this machine keeps outside the repository. Read on request, and never written."""

import os

from ..codebase.repository import Repository
from .formats.auto_memory import read_auto_memory
from .formats.pathrule import read_pathrule
from .model import Collection, Memory, merged


def load_outside(repository: Repository) -> Collection:
    # Linked worktrees share the main checkout's memories.
    main, name = os.path.split(repository.git_dir)
    main = main if name == ".git" else repository.root
    found = merged([read_pathrule((repository.root, main)), read_auto_memory(main)])
    return Collection(
        tuple(_renamed(memory) for memory in found.memories),
        tuple(p._replace(file=_shown(p.file)) for p in found.problems),
    )


def _renamed(memory: Memory) -> Memory:
    file = _shown(memory.file)
    return memory._replace(
        file=file, passages=tuple(p._replace(file=file) for p in memory.passages)
    )


def _shown(path: str) -> str:
    home = os.path.expanduser("~/")
    return "~/" + path.removeprefix(home) if path.startswith(home) else path
