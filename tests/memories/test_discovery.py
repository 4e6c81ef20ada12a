import subprocess
import sys

import pytest

from memvet.memories.model import Scope
from support.memories import ITEM, by_id, catalog_of, doctrine_item, load, stored

ROOT, NOWHERE, SOURCES = Scope((".",)), Scope(), Scope(globs=("src/**/*.ts", "*.{js,mjs}"))
GLOBS = "src/**/*.ts, *.{js,mjs}"


@pytest.mark.parametrize(
    ("file", "front", "scope"),
    [
        ("CLAUDE.md", "", ROOT),
        ("api/.claude/CLAUDE.md", "", Scope(("api",))),
        ("api/AGENTS.override.md", "", Scope(("api",))),
        ("new\nline/GEMINI.md", "", Scope(("new\nline",))),
        (".cursorrules", "", ROOT),
        (".windsurfrules", "", ROOT),
        (".clinerules", "", ROOT),
        (".clinerules/a.txt", f"paths: {GLOBS}", SOURCES),
        (".claude/rules/a/b.md", "paths:\n  - src/**/*.ts\n  - /*.{js,mjs}", SOURCES),
        (".claude/rules/b.md", f"globs: {GLOBS}", ROOT),
        ("api/.claude/rules/b.md", "paths: ['*.go']", Scope(globs=("api/**/*.go",))),
        (".cursor/rules/a.mdc", f"description: A: b\nglobs: {GLOBS}", SOURCES),
        (".cursor/rules/a.mdc", f"globs: {GLOBS}\nalwaysApply: True", ROOT),
        (".cursor/rules/a.mdc", "description: When asked\nglobs:", NOWHERE),
        (".github/copilot-instructions.md", "", ROOT),
        (".github/instructions/a.instructions.md", f'applyTo: "{GLOBS}"', SOURCES),
        (".windsurf/rules/a.md", f"trigger: glob\nglobs: {GLOBS}", SOURCES),
        (".windsurf/rules/a.md", f"trigger: manual\nglobs: {GLOBS}", NOWHERE),
        (".kiro/steering/a.md", f"inclusion: fileMatch\nfileMatchPattern: [{GLOBS}]", SOURCES),
        (".serena/memories/a/b.md", "", NOWHERE),
        (".claude/agent-memory/tester/MEMORY.md", "", NOWHERE),
        ("memory-bank/techContext.md", "", NOWHERE),
    ],
)
def test_each_format_is_found_with_its_scope(repo, file, front, scope):
    repo.commit({file: (front and f"---\n{front}\n---\n") + "Keep it short.\n"})
    (memory,) = by_id(repo).values()
    assert (memory.file, memory.scope, memory.body) == (file, scope, "Keep it short.\n")
    assert tuple(declared.value for declared in memory.declarations) == scope.globs
    lines = repo.read(file).split("\n")
    assert all(declared.written in lines[declared.line - 1] for declared in memory.declarations)


def test_files_that_no_assistant_reads_are_left_alone(repo):
    names = "README.md .cursor/rules/a.md .cursor/rules/imported/a.mdc node_modules/x/AGENTS.md"
    names += " cli/app_templates/web/AGENTS.md scaffold/AGENTS.md"
    names += " .agents/skills/react-advice/AGENTS.md"
    names += " tests/fixtures/CLAUDE.md NOT-CLAUDE.md docs/adr/0001-a.md"
    repo.commit(dict.fromkeys(names.split(), "Text.\n"))
    assert by_id(repo) == {}


def test_settings_add_and_remove_files(repo):
    repo.commit(
        {
            "memvet.toml": "include = ['notes']\nexclude = ['old/**']\n",
            ".gemini/settings.json": '// ours\n{"context": {"fileName": ["CONTEXT.md"]}}',
            ".codex/config.toml": "project_doc_fallback_filenames = ['TEAM.md']",
            **dict.fromkeys(["notes/a.md", "notes/a.png", "old/AGENTS.md"], "Text.\n"),
            **dict.fromkeys(["a/CONTEXT.md", "TEAM.md"], "Text.\n"),
        }
    )
    assert list(by_id(repo)) == ["TEAM.md", "a/CONTEXT.md", "notes/a.md"]


def test_imports_are_followed_once_and_take_the_importers_scope(repo):
    repo.commit(
        {
            "api/CLAUDE.md": "See @docs/my_style.md, @gone.md and @package.json.\n"
            "Not `@docs/code.md`, a@docs/code.md, @~/mine.md or @../../out.md\n\n"
            "```\n@docs/code.md\n```\n",
            "api/docs/my_style.md": "Back to @../CLAUDE.md\n",
            "api/docs/code.md": "Text.\n",
            "api/package.json": "{}",
        }
    )
    importer, imported = by_id(repo).values()
    assert [d.written for d in importer.declarations] == [
        "docs/my_style.md",
        "gone.md",
        "package.json",
    ]
    assert (imported.file, imported.scope.paths) == ("api/docs/my_style.md", ("api",))


def test_imports_stop_at_the_limit_with_a_message(repo):
    repo.commit({"CLAUDE.md": "@1.md\n"} | {f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 9)})
    memories, (problem,) = load(repo)
    assert len(memories) == 6
    assert problem.file == "6.md" and "more than 5 imports deep" in problem.message


def test_symlinked_files_and_folders_are_one_memory_at_their_target(repo):
    repo.write({"AGENTS.md": "Text.\n", "shared/a.md": "More.\n", ".claude/x": ""})
    (repo.path / "CLAUDE.md").symlink_to("AGENTS.md")
    (repo.path / ".claude/rules").symlink_to("../shared")
    repo.commit()
    assert list(by_id(repo)) == ["AGENTS.md", "shared/a.md"]


def test_an_ignored_local_file_is_read_in_the_working_tree(repo):
    repo.commit({".gitignore": "CLAUDE.local.md\n", "CLAUDE.local.md": "Mine.\n"})
    assert list(by_id(repo)) == ["CLAUDE.local.md"]


def test_one_unreadable_memory_stops_nothing_else(repo, tmp_path):
    (tmp_path / "secret.md").write_text("Secret.\n")
    (repo.path / "GEMINI.md").symlink_to(tmp_path / "secret.md")
    (repo.path / "CLAUDE.md").symlink_to("gone.md")
    causes = {
        "a/AGENTS.md": ("Text.".encode("utf-16"), "UTF-16"),
        "b/AGENTS.md": ("x" * (2 << 20), "limit of 1 MiB"),
        ".cursor/rules/a.mdc": ("---\nglobs: a\n\nText.", "no closing ---"),
        ".memvet/memories/a.md": ("---\nlifespan: long\n---\nText.", "must be one of identity"),
        ".memvet/memories/b.md": ("---\ncreated: 01/02/2026\n---\nText.", "year first"),
        ".memvet/memories/c.md": ("---\ntrust: low\ntrust: high\n---\n", "trust twice"),
        ".memvet/memories/d.md": ("---\nformat: 2\n---\n", "upgrade memvet"),
        ".memvet/memories/e.md": ("---\ntitle: a\n<<<<<<< HEAD\n---\n", "conflict markers"),
        ".memvet/memories/f.md": ("---\nseverty: high\n---\n", "did you mean 'severity'"),
        ".memvet/memories/g.md": ("---\rtitle: a\r---\r", "CR alone"),
        ".memvet/memories/h.md": ("", "empty"),
        ".memvet/memories/i.md": (f"---\npaths: {'a,' * 1001}\n---\n", "1,000 entries"),
        ".memvet/stamps/a.json": ("[]", "not a stamp"),
        f"{ITEM}/memory.toml": ("title = ", "not valid TOML"),
    }
    repo.commit({"AGENTS.md": "Fine.\n"} | {file: text for file, (text, _) in causes.items()})
    memories, problems = load(repo)
    messages = dict(problems)
    assert [memory.id for memory in memories] == ["AGENTS.md"]
    assert "out of the repository" in messages["GEMINI.md"] and "gone.md" in messages["CLAUDE.md"]
    assert [file for file, (_, cause) in causes.items() if cause not in messages[file]] == []


def test_a_warm_load_imports_no_parser(repo):
    repo.commit({"CLAUDE.md": "Text.\n", "memvet.toml": ""} | stored("a: b") | doctrine_item())
    cold = load(repo)
    script = (
        "import sys; from memvet.codebase.repository import Repository\n"
        "from memvet.memories.catalog import Catalog\n"
        "with Repository() as repository: print(Catalog(repository.working_tree()).collection)\n"
        "assert not {'yaml', 'tomllib', 'tomlkit', 'pyromark'} & set(sys.modules)"
    )
    warm = subprocess.check_output([sys.executable, "-c", script], cwd=repo.path, text=True)
    assert warm == f"{cold}\n"


def test_geminis_settings_may_have_comments(repo):
    settings = '{"a": "http://b", /* ours */ "context": {"fileName": "NOTES.md"}} // end\n'
    repo.commit({".gemini/settings.json": settings, "NOTES.md": "Keep it short.\n"})
    assert list(by_id(repo)) == ["NOTES.md"]


@pytest.mark.parametrize(
    ("file", "text", "reported"),
    [
        (".gemini/settings.json", '{"context": {"fileName": "NOTES.md",}}', True),
        (".codex/config.toml", "project_doc_fallback_filenames = [NOTES.md]", True),
        (".codex/config.toml", "model = small", False),
    ],
)
def test_broken_settings_are_reported_if_they_would_name_instructions(repo, file, text, reported):
    repo.commit({file: text})
    with catalog_of(repo) as catalog:
        assert [problem.file for problem in catalog.collection.problems] == [file] * reported
