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
        "Define shared parts under `src/parts`.",
        "See `src/feature-name`.",
        "```\nsrc/\n├── engine/\n├── parts/\n├── tools/\n└── views/\n```",
        "See `src/vN/`.",
        "See `other/project.ts`.",
        "See `src/[name].ts` or `src/YourPart.ts`.",
    ],
)
def test_what_is_not_offered_as_existing_here(repo, memory):
    repo.commit({"CLAUDE.md": memory, **CODE})
    assert summary(repo, None) == []


def test_a_file_that_the_code_looks_for_may_be_the_user_s(repo):
    reader = {"src/read.ts": 'export const file = "src/extra.json";\n'}
    repo.commit({"CLAUDE.md": "Options are in `src/extra.json`.", **CODE, **reader})
    assert summary(repo, None) == []


@pytest.mark.parametrize("written", ["driver4/5/", "driver4/server/"])
def test_a_slash_that_means_or(repo, written):
    folders = {f"{name}/main.go": "" for name in ("driver4", "driver5", "server")}
    repo.commit({"CLAUDE.md": f"Storage is in `{written}`.", **folders})
    assert summary(repo, None) == []


@pytest.mark.parametrize("suffix", ["php", "java", "cs", "kt", "swift", "vue"])
def test_a_class_goes_by_its_path_without_an_ending(repo, suffix):
    memory = "See `src/Cache/Clearer` and `Cache/Clearer`."
    repo.commit({"CLAUDE.md": memory, f"src/Cache/Clearer.{suffix}": "", "Cache/a.txt": ""})
    assert summary(repo, None) == []
    repo.write({f"src/Cache/Clearer.{suffix}": None, "src/Cache/Other.txt": ""})
    assert summary(repo, None) != []
    repo.write({"src/Cache/Clearer.rb": ""})
    assert summary(repo, None) == []


@pytest.mark.parametrize(
    ("memory", "files"),
    [
        ("It reports `src/unused-name-here`.", {"src/a.py": 'ID = "src/unused-name-here"\n'}),
        ("Share through `core/commonMain/`.", {"core/src/commonMain/A.kt": ""}),
        ("Topics: `src/tides`, `src/winds`, `src/moons` and `src/waves`.", CODE),
    ],
)
def test_other_ways_of_writing(repo, memory, files):
    repo.commit({"CLAUDE.md": memory, **files})
    assert summary(repo, None) == []


def test_a_package_and_a_name_in_it(repo):
    repo.commit({"CLAUDE.md": "Call `internal/clock.Now`.", "internal/clock/now.go": ""})
    assert summary(repo, None) == []
