import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.codebase.manifests.formats import MANIFEST_PATH, parse_manifest
from memvet.codebase.manifests.model import Include

# Each file, and what some of its fields hold: (name, line), or (name, spec, line).
SAMPLES = {
    "package.json": (
        """{
  "name": "@shed/tools",
  "bin": "cli.js",
  "packageManager": "pnpm@9.7.0+sha512.ab",
  "engines": {"node": ">=20"},
  "scripts": {
    "build": "tsc",
    "tsc": "tsc -w"
  },
  "devDependencies": {
    "tsc": "^2.0.0"
  }
}
""",
        {
            "scripts": [("build", 7), ("tsc", 8)],
            "programs": [("tools", 3)],
            "dependencies": [("tsc", "^2.0.0", 11)],
            "tools": [("node", ">=20", 5), ("pnpm", "9.7.0", 4)],
        },
    ),
    "pnpm-workspace.yaml": (
        "catalog:\n  zod: 3.20\ncatalogs:\n  old:\n    react: ^17\n",
        {"resolved": [("zod", "3.20", 2), ("react", "^17", 5)]},
    ),
    "pyproject.toml": (
        """[project]
requires-python = ">=3.11"
dependencies = [
  # "gone",
  "rich[jupyter]>=14; python_version < '4'",
]
[project.scripts]
shed = "shed:main"
[dependency-groups]
dev = ["ruff", {include-group = "x"}]
[tool.poetry.group.docs.dependencies]
mkdocs = {version = "^1.5"}
[tool.poe.tasks]
lint = "ruff check"
[tool.poe.tasks.serve]
cmd = "mkdocs serve"
""",
        {
            "scripts": [("lint", 14), ("serve", 15)],
            "programs": [("shed", 8)],
            "dependencies": [("rich", ">=14", 5), ("ruff", "", 10), ("mkdocs", "^1.5", 12)],
            "tools": [("python", ">=3.11", 2)],
        },
    ),
    "requirements/dev.txt": (
        "-r base.txt\n# none\nDjango==5.0.1  # web\nhttps://example.invalid/x.zip\nsix\n",
        {"dependencies": [("Django", "==5.0.1", 3), ("six", "", 5)]},
    ),
    "setup.cfg": (
        "[options]\npython_requires = >=3.9\ninstall_requires =\n    attrs>=23\n"
        "[options.entry_points]\nconsole_scripts =\n    shed = shed:main\n",
        {
            "dependencies": [("attrs", ">=23", 4)],
            "programs": [("shed", 7)],
            "tools": [("python", ">=3.9", 2)],
        },
    ),
    "setup.py": ('setup(\n  python_requires=">=3.8")\n', {"tools": [("python", ">=3.8", 2)]}),
    "Pipfile": (
        '[packages]\nflask = "*"\n[requires]\npython_version = "3.12"\n',
        {"dependencies": [("flask", "*", 2)], "tools": [("python", "3.12", 4)]},
    ),
    "go.mod": (
        "module a.test/shed\n\ngo 1.24.0\nrequire (\n\tb.test/chi/v5 v5.1.0\n"
        "\tb.test/sys v0.1.0 // indirect\n)\nreplace (\n\tb.test/x v1.0.0 => ../x\n)\n",
        {
            "dependencies": [("b.test/chi", "v5.1.0", 5)],
            "resolved": [("b.test/sys", "v0.1.0", 6)],
            "tools": [("go", ">=1.24.0", 3)],
        },
    ),
    "Cargo.toml": (
        '[package]\nedition = "2021"\nrust-version = "1.80"\n[[bin]]\nname = "shed"\n'
        '[dependencies]\nserde = "1"\n[target.unix.dependencies.nix]\nversion = "=0.29.0"\n',
        {
            "programs": [("shed", 5)],
            "dependencies": [("serde", "^1", 7), ("nix", "=0.29.0", 8)],
            "tools": [("rust", ">=1.80", 3), ("edition", "2021", 2)],
        },
    ),
    "rust-toolchain.toml": ('[toolchain]\nchannel = "1.85"\n', {"tools": [("rust", "1.85", 2)]}),
    "Gemfile": (
        'ruby "3.3.0"\n# gem "old"\ngem "rails", "~> 7.2", ">= 7.2.1", require: false\n',
        {"dependencies": [("rails", "~> 7.2, >= 7.2.1", 3)], "tools": [("ruby", "3.3.0", 1)]},
    ),
    "composer.json": (
        '{"require": {\n"php": "^8.2",\n"ext-json": "*",\n"acme/log": "^3"},\n'
        '"scripts": {"test": ["phpunit"]}}',
        {
            "dependencies": [("acme/log", "^3", 4)],
            "tools": [("php", "^8.2", 2)],
            "scripts": [("test", 5)],
        },
    ),
    "pom.xml": (
        "<project>\n<properties><java.version>1.8</java.version>\n<v>2.1</v></properties>\n"
        "<dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId>"
        "<version>${v}</version></dependency></dependencies></project>",
        {"dependencies": [("g:a", "2.1", 3)], "tools": [("java", ">=8", 2)]},
    ),
    "app/build.gradle.kts": (
        'plugins { kotlin("jvm") version "2.0.0" }\n// api("g:old:1")\napi("g:a:1.2")\n'
        "kotlin { jvmToolchain(21) }\n",
        {
            "dependencies": [("org.jetbrains.kotlin.jvm", "2.0.0", 1), ("g:a", "1.2", 3)],
            "tools": [("java", ">=21", 4), ("kotlin", "2.0.0", 1)],
        },
    ),
    "gradle/libs.versions.toml": (
        '[versions]\nok = "4.12"\n[libraries]\nhttp = {module = "g:ok", version.ref = "ok"}\n'
        'short = "g:b:2"\n',
        {"dependencies": [("g:ok", "4.12", 2), ("g:b", "2", 5)]},
    ),
    "gradle-wrapper.properties": (
        "distributionUrl=https\\://example.invalid/gradle-8.5-bin.zip\n",
        {"tools": [("gradle", "8.5", 1)]},
    ),
    "Shed.csproj": (
        "<Project>\n<TargetFrameworks>net48;net8.0</TargetFrameworks>\n"
        '<PackageReference Include="Polly" Version="8.4.0" /></Project>',
        {"dependencies": [("Polly", "8.4.0", 3)], "tools": [("dotnet", "8.0", 2)]},
    ),
    "global.json": (
        '{\n// why\n"sdk": {"version": "9.0.100"}}',
        {"tools": [("dotnet", "9.0.100", 3)]},
    ),
    ".ruby-version": ("ruby-3.4.1\n", {"tools": [("ruby", "3.4.1", 1)]}),
    ".tool-versions": ("# pins\nnodejs 22.1.0 # lts\n", {"tools": [("node", "22.1.0", 2)]}),
    "mise.toml": (
        '[tools]\ngo = "1.24"\n"npm:pnpm" = {version = "9"}\n',
        {"tools": [("go", "1.24", 2), ("pnpm", "9", 3)]},
    ),
    "Dockerfile": (
        "ARG V=1.24\nFROM --platform=$P golang:${V}-alpine AS build\nFROM build\n",
        {"tools": [("go", "1.24", 2)]},
    ),
    "Gemfile.lock": (
        "GEM\n  specs:\n    rails (7.2.1)\n      rack (>= 2)\n",
        {"resolved": [("rails", "7.2.1", 3)]},
    ),
    "uv.lock": (
        '[[package]]\nname = "rich"\nversion = "14.0.0"\n',
        {"resolved": [("rich", "14.0.0", 2)]},
    ),
    "package-lock.json": (
        '{\n  "node_modules/@a/b": {\n    "version": "1.2.3"\n}}',
        {"resolved": [("@a/b", "1.2.3", 2)]},
    ),
    "pnpm-lock.yaml": ("packages:\n  '@a/b@1.2.3':\n", {"resolved": [("@a/b", "1.2.3", 2)]}),
    "yarn.lock": ('"@a/b@^1":\n  version "1.2.3"\n', {"resolved": [("@a/b", "1.2.3", 1)]}),
    "Makefile": (
        "URL := a:b\nCHECKS = lint \\\n  vet\n.PHONY: gone\n$(CHECKS): ; true\n"
        "test-%: build # old: x\n\techo a: b\n$(shell pwd)/bin::\n",
        {"scripts": [("lint", 5), ("vet", 5), ("test-*", 6), ("*/bin", 8)]},
    ),
    "justfile": (
        'set shell := ["sh"]\nurl := "a:b"\nalias b := build\n[private]\n'
        '@build to="a:b" *rest: lint\n  echo a: b\nmod web\nimport-data:\n',
        {"scripts": [("b", 3), ("build", 5), ("web", 7), ("import-data", 8)]},
    ),
    "Taskfile.yml": (
        "tasks:\n  docs:build:\n    aliases: [db]\n    cmds: [make]\n  on: echo\n",
        {"scripts": [("docs:build", 2), ("db", 3), ("on", 5)]},
    ),
}


@pytest.mark.parametrize("path", SAMPLES)
def test_facts_come_with_their_lines(path):
    text, expected = SAMPLES[path]
    manifest = parse_manifest(path, text.encode())
    assert re.search(MANIFEST_PATH, f"sub/{path}")
    for field, facts in expected.items():
        assert [fact[: len(facts[0])] for fact in getattr(manifest, field)] == facts


@pytest.mark.parametrize("path", SAMPLES)
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_byte_order_mark_and_other_line_ends_change_nothing(path, line_end):
    text = SAMPLES[path][0]
    saved = text.replace("\n", line_end).encode("utf-8-sig")
    assert parse_manifest(path, saved) == parse_manifest(path, text.encode())


@pytest.mark.parametrize("path", ["node_modules/a/package.json", "a/vendor/go.mod", "notes.txt"])
def test_other_files_are_no_manifests(path):
    assert not re.search(MANIFEST_PATH, path)


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("package.json", b'{"scripts": {'),
        ("package.json", b"[" * 100_000),
        ("package.json", b"[]"),
        ("pyproject.toml", b"[project"),
        ("Taskfile.yml", b"tasks: " + b"[" * 100_000),
        ("Cargo.toml", b"a." * 100_000 + b"a = 1"),
        ("pom.xml", b"<project>"),
        ("go.mod", b"module a\nrequire (\n"),
        ("requirements.txt", "rich\n".encode("utf-16")),
        ("Makefile", b"<<<<<<< HEAD\nbuild:\n=======\n>>>>>>> other\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_file_is_not_an_empty_one(path, content):
    assert parse_manifest(path, content) is None


def test_includes_keep_their_namespace():
    text = b"includes:\n  web: {taskfile: ./web, aliases: [w]}\n"
    assert [i.prefix for i in parse_manifest("Taskfile.yml", text).includes] == ["web:", "w:"]
    made = parse_manifest("Makefile", b"DIR = mk\n-include $(DIR)/a.mk\n")
    assert made.includes == (Include(("mk/a.mk",), optional=True),)


def test_variables_that_double_stay_small():
    text = "A = x\n" + "A += $(A) $(A)\n" * 200 + "$(A):\n"
    assert len(parse_manifest("Makefile", text.encode()).scripts) < 2000


@pytest.mark.parametrize("path", SAMPLES)
@given(st.data())
def test_damage_never_crashes_a_reader(path, data):
    text = SAMPLES[path][0]
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 12))
    text = text[:start] + data.draw(st.text("\"'[]{}()$:=*&#\\\n\t 1a.", max_size=4)) + text[end:]
    if manifest := parse_manifest(path, text.encode()):
        facts = (*manifest.scripts, *manifest.dependencies, *manifest.tools)
        assert all(1 <= fact.line <= text.count("\n") + 1 for fact in facts)
