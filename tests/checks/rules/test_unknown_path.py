import pytest

from support.checking import summary

CODE = {"src/engine/locking.ts": "export const lock = 1;\n"}


def test_a_path_with_a_namesake(repo):
    repo.commit({"CLAUDE.md": "Locks are in `src/locking.ts`.", **CODE})
    assert summary(repo, "suspect") == [("unknown-path", "src/locking.ts", "src/engine/locking.ts")]


@pytest.mark.parametrize(
    "memory",
    [
        "Create `src/mine.ts`.",
        "Such as `src/mine.ts`.",
        "See `other/project.ts`.",
        "See `src/[name].ts` or `src/YourPart.ts`.",
    ],
)
def test_what_is_not_offered_as_existing_here(repo, memory):
    repo.commit({"CLAUDE.md": memory, **CODE})
    assert summary(repo, None) == []
