import pytest

from support.checking import after_change, findings, summary

RULE = "wrong-version"
GO = ("go.mod", "module a.test/shed\ngo %s\n", "1.21", "1.24.0")
NODE = (".nvmrc", "v%s\n", "20.1.0", "22.3.0")
REACT = ("package.json", '{"dependencies": {"react": "^%s"}}', "18.2.0", "19.1.0")
PYTHON = ("pyproject.toml", '[project]\nrequires-python = ">=%s"\n', "3.9", "3.12")


def after_upgrade(repo, memory, manifest, level="contradiction"):
    path, text, old, new = manifest
    return after_change(repo, memory, {path: text % old}, {path: text % new}, level)


@pytest.mark.parametrize(
    ("memory", "manifest", "subject", "replacement"),
    [
        ("- **Language**: Go 1.21+", GO, "1.21", "1.24"),
        ("- **Go version**: 1.21+", GO, "1.21", "1.24"),
        ("The backend (Go 1.21) serves it.", GO, "1.21", "1.24"),
        ("This is a Go 1.21 service.", GO, "1.21", "1.24"),
        ("# Prerequisites\n\n- Go 1.21 or later", GO, "1.21", "1.24"),
        ("| Tool | Version |\n|---|---|\n| Go | 1.21 |", GO, "1.21", "1.24"),
        ("Install first (Node.js `20.1.0` is required).", NODE, "20.1.0", "22.3.0"),
        ("The app uses Node v20.x.", NODE, "20", "22"),
        ("- Frontend: React 18, Vite", REACT, "18", "19"),
        ("- **UI**: React 18 + Vite", REACT, "18", "19"),
        ("The minimum supported Python version is 3.9.", PYTHON, "3.9", "3.12"),
        ("- React 18 with hooks", REACT, "18", "19"),
        ("フロントエンドはReact 18。", REACT, "18", "19"),
        ("We pin `react@18.2.0`.", REACT, "18.2.0", "19.1.0"),
        ("The package supports Python 3.9 through 3.13.", PYTHON, "3.9", "3.12"),
        ('- `requires-python = ">=3.9"`', PYTHON, "3.9", "3.12"),
        (
            "A Remix 2.1 app.",
            ("package.json", '{"dependencies": {"@remix-run/node": "%s"}}', "2.1.0", "2.17.4"),
            "2.1",
            "2.17",
        ),
        (
            "Rust 2021 edition",
            ("Cargo.toml", '[package]\nedition = "%s"\n', "2021", "2024"),
            "2021",
            "2024",
        ),
        (
            "Built on .NET 8.",
            ("a/A.csproj", "<P><TargetFramework>net%s</TargetFramework></P>", "8.0", "9.0"),
            "8",
            "9",
        ),
        (
            "Backend: Spring Boot 3.2",
            ("build.gradle", "id 'org.springframework.boot' version '%s'", "3.2.1", "3.5.0"),
            "3.2",
            "3.5",
        ),
    ],
)
def test_a_version_that_the_manifest_moved_on_from(repo, memory, manifest, subject, replacement):
    assert after_upgrade(repo, memory, manifest) == [(RULE, subject, replacement)]


@pytest.mark.parametrize(
    ("memory", "manifest"),
    [
        ("`slices` is in the library since Go 1.21.", GO),
        ("Prefer the `min` built-in (Go 1.21+).", GO),
        ("`clear()` requires Go 1.21+.", GO),
        ("# Tools\n\n- Use os.Root (Go 1.21) for safety.", GO),
        ("See the Go 1.21 release notes.", GO),
        ("# Modern features\n\n- Go 1.21+: `slog`", GO),
        ("Use Python 3.9+ syntax.", PYTHON),
        ("CI also runs Python 3.13.", PYTHON),
        ("We upgraded from React 18.", REACT),
        ("React 18 in the widget, React 19 here.", REACT),
        ("Run `npm i react@18` to reproduce it.", REACT),
        ("- React 19.x", REACT),
        ("Restart node 20 times.", NODE),
        ("```\nGo 1.21\n```", GO),
    ],
)
def test_history_features_and_other_numbers_are_left_alone(repo, memory, manifest):
    assert after_upgrade(repo, memory, manifest, None) == []


def test_what_may_still_be_true_is_a_suspect(repo):
    assert after_upgrade(repo, "React 18.2 batches every update.", REACT) == []
    assert [rule for rule, *_ in summary(repo, "suspect")] == [RULE]


def test_a_declared_floor_decides_even_if_it_never_matched(repo):
    repo.commit({"CLAUDE.md": "Requires Go 1.21+.", "go.mod": "module a\ngo 1.24\n"})
    [found] = findings(repo, "contradiction")
    assert (found.commit, found.evidence.path, found.evidence.line) == (None, "go.mod", 2)


def test_a_pin_does_not_raise_a_floor(repo):
    before = {"pyproject.toml": PYTHON[1] % "3.9", ".python-version": "3.9"}
    after = {".python-version": "3.13"}
    assert after_change(repo, "Requires Python 3.9+.", before, after, None) == []


def test_a_version_that_another_package_keeps_is_left_alone(repo):
    before = {"package.json": REACT[1] % "18.2.0", "widget/package.json": REACT[1] % "18.2.0"}
    after = {"package.json": REACT[1] % "19.1.0"}
    assert after_change(repo, "The embed stays with React 18.", before, after, None) == []


def test_a_requirement_that_lost_its_version_decides_nothing(repo):
    before, after = {"requirements.txt": "django>=4.2"}, {"requirements.txt": "django"}
    assert after_change(repo, "Requires Django 4.2+.", before, after, None) == []


def test_a_nested_package_s_floor_is_its_own(repo):
    before = {"pyproject.toml": PYTHON[1] % "3.9", "tool/pyproject.toml": PYTHON[1] % "3.9"}
    memory = "This package requires Python 3.9 or newer.\nThe code is in `src/`."
    after_change(repo, memory, {**before, "tool/CLAUDE.md": memory}, {})
    repo.commit({"pyproject.toml": PYTHON[1] % "3.12"})
    assert [(f.file, f.level) for f in findings(repo)] == [("CLAUDE.md", "contradiction")]


def test_a_service_is_not_its_client_library(repo):
    repo.commit({"CLAUDE.md": "- Cache: Redis 7.2", "requirements.txt": "redis==5.0.1\n"})
    assert findings(repo) == []


def test_the_lock_file_decides_what_the_manifest_leaves_open(repo):
    lock = "GEM\n  specs:\n    rails (%s)\n"
    files = {"Gemfile": 'gem "rails"\n', "Gemfile.lock": lock % "7.1.0"}
    repo.commit({"CLAUDE.md": "A Rails 7.1 app.", **files})
    repo.commit({"Gemfile.lock": lock % "7.1.5"})
    assert findings(repo) == []
    commit = repo.commit({"Gemfile.lock": lock % "7.2.0"})
    repo.commit({"Gemfile.lock": lock % "8.0.0"})
    assert [(f.replacement, f.commit) for f in findings(repo)] == [("8.0", commit)]


def test_a_catalog_decides_for_those_who_refer_to_it(repo):
    before = {
        "a/package.json": '{"dependencies": {"zod": "catalog:"}}',
        "pnpm-workspace.yaml": "catalog:\n  zod: ^3.2.0\n",
    }
    after = {"pnpm-workspace.yaml": "catalog:\n  zod: ^4.0.0\n"}
    assert after_change(repo, "We use Zod 3.", before, after) == [(RULE, "3", "4")]


def test_a_manifest_that_cannot_be_parsed_proves_nothing(repo):
    before, after = {"package.json": REACT[1] % "18.2.0"}, {"package.json": "{"}
    assert after_change(repo, "We use React 18 and `react`.", before, after, None) == []


@pytest.mark.parametrize(
    ("others", "found"),
    [
        ('"@kiln/view": "^7.0.0"', []),
        ('"@kiln/core": "workspace:*"', []),
        ('"@kiln/view": "^3.0.0"', [(RULE, "2", "3")]),
    ],
)
def test_one_package_of_a_family_does_not_give_the_framework_s_version(repo, others, found):
    text = '{"dependencies": {"@kiln/lint": "^%s", ' + others + "}}"
    manifest = ("package.json", text, "2.0.0", "3.0.0")
    assert after_upgrade(repo, "- Framework: Kiln 2", manifest) == found


def test_a_floor_that_a_newer_pin_satisfies_holds(repo):
    assert after_upgrade(repo, "Requires Node 20+.", NODE, None) == []


POM = "<project><properties>%s</properties></project>"
NEWER_MODULE = {"cache/pom.xml": POM % "<java.version>17</java.version>"}


@pytest.mark.parametrize(("level", "found"), [("1.8", []), ("11", [(RULE, "8", "11")])])
def test_the_top_pom_decides_through_its_properties(repo, level, found):
    settings = f"<level>{level}</level><maven.compiler.source>${{level}}</maven.compiler.source>"
    repo.commit({"CLAUDE.md": "Requires Java 8.", "pom.xml": POM % settings, **NEWER_MODULE})
    assert summary(repo, None) == found


def test_one_module_s_tool_is_not_the_project_s(repo):
    repo.commit({"CLAUDE.md": "Requires Java 8.", "pom.xml": POM % "", **NEWER_MODULE})
    assert summary(repo, None) == []


def test_the_evidence_is_from_the_package_that_the_heading_names(repo):
    paths = ("admin/package.json", "store/package.json", "till/package.json")
    before, after = (dict.fromkeys(paths, REACT[1] % version) for version in REACT[2:])
    after_change(repo, "# Store\n\n- React 18", before, after)
    assert [f.evidence.path for f in findings(repo)] == ["store/package.json"]


def test_a_generation_in_a_package_s_name_is_not_its_version(repo):
    project = '<Project><PackageReference Include="probe.v3" Version="%s" /></Project>'
    manifest = ("a.csproj", project, "3.1.0", "4.0.0")
    assert after_upgrade(repo, "- Tests: probe v3", manifest, None) == []


@pytest.mark.parametrize(
    "memory",
    [
        "# Support\n\n| Platform | Minimum version |\n|-|-|\n| Node | 20.1.0 |",
        "- Targets Node 20.1 (minimum for our users)",
        "Pin each image, as in `node:20.1@sha256:...`.",
    ],
)
def test_a_lowest_version_or_a_form_is_not_held_to_the_developers_pin(repo, memory):
    assert after_upgrade(repo, memory, NODE) == []


def test_a_pin_that_never_matched_is_a_suspect(repo):
    repo.commit({"CLAUDE.md": "- Targets Node 20", ".nvmrc": "24\n"})
    assert summary(repo, "suspect") == [(RULE, "20", "24")]


@pytest.mark.parametrize("memory", ["- Go 1.21 (`go1.21`)", "- **Go version**: 1.21 || 1.22"])
def test_one_number_of_several_is_no_fix(repo, memory):
    after_upgrade(repo, memory, GO)
    assert [finding.fixable for finding in findings(repo, "contradiction")] == [False]
