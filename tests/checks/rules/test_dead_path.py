import pytest

from support.checking import after_change, findings, summary

BODY = "def brew(leaves):\n    return [leaf.steep() for leaf in leaves]\n"
BEFORE = {"tea/pot.py": BODY, "tea/cup.py": "SIZE = 1\n"}
MOVE = {"tea/pot.py": None, "kitchen/pot.py": BODY}


@pytest.mark.parametrize(
    ("line", "subject", "replacement"),
    [
        ("See `tea/pot.py`.", "tea/pot.py", "kitchen/pot.py"),
        ("See tea/pot.py:12 for it.", "tea/pot.py", "kitchen/pot.py"),
        ("See [the pot](./tea/pot.py#L3).", "./tea/pot.py", "./kitchen/pot.py"),
        ("See [the pot](mdc:tea/pot.py).", "tea/pot.py", "kitchen/pot.py"),
        ("Run `python tea/pot.py --hot`.", "tea/pot.py", "kitchen/pot.py"),
        ("```sh\npython tea/pot.py\n```", "tea/pot.py", "kitchen/pot.py"),
        ("| Pot | `tea/pot.py` |\n|---|---|", "tea/pot.py", "kitchen/pot.py"),
        ("Do not edit `tea/pot.py`.", "tea/pot.py", "kitchen/pot.py"),
        ("@tea/pot.py", "tea/pot.py", "kitchen/pot.py"),
        ("[pot]: tea/pot.py\n\nSee it.", "tea/pot.py", "kitchen/pot.py"),
    ],
)
def test_a_moved_file_is_found_however_it_is_written(repo, line, subject, replacement):
    assert after_change(repo, line, BEFORE, MOVE) == [("dead-path", subject, replacement)]


@pytest.mark.parametrize(
    "line",
    [
        "`pot.py` brews.",
        "`tea/pot.py` was removed.",
        "Never import `tea/pot.py`.",
        "`tea/pot.py` は削除されました。",
        "`tea/pot.py` wurde entfernt.",
        "~~`tea/pot.py`~~",
        "<!-- `tea/pot.py` -->\nText.",
        "## Recent changes\n\n- Tuned `tea/pot.py`",
        "Removed modules:\n\n- `tea/pot.py`",
        "See https://example.org/tea/pot.py",
        "`tea/kettle.py` boils.",
    ],
)
def test_what_does_not_assert_the_old_place_is_left_alone(repo, line):
    assert after_change(repo, line, BEFORE, MOVE) == []


def test_the_finding_names_the_commit_and_is_fixable(repo):
    repo.commit({"CLAUDE.md": "See `tea/pot.py`.", **BEFORE})
    breaking = repo.commit(MOVE)
    repo.commit({"other.txt": "later"})
    (finding,) = findings(repo)
    assert (finding.commit, finding.fixable, finding.column) == (breaking, True, 6)


def test_an_uncommitted_move_has_no_commit(repo):
    repo.commit({"CLAUDE.md": "See `tea/pot.py`.", **BEFORE})
    repo.write(MOVE)
    (finding,) = findings(repo)
    assert (finding.commit, finding.replacement) == (None, "kitchen/pot.py")


def test_a_moved_folder_keeps_its_slash(repo):
    move = MOVE | {"tea/cup.py": None, "kitchen/cup.py": "SIZE = 1\n"}
    assert after_change(repo, "All in `tea/`.", BEFORE, move) == [("dead-path", "tea/", "kitchen/")]


def test_a_name_under_a_parent_bullet_is_read_from_that_folder(repo):
    memory = "- `tea/`\n  - `pot.py` brews\n"
    assert after_change(repo, memory, BEFORE, {"tea/pot.py": None}) == [
        ("dead-path", "pot.py", None)
    ]


def test_a_line_written_after_the_removal_must_be_plain_to_count(repo):
    repo.commit({"CLAUDE.md": "Notes.", **BEFORE})
    repo.commit({"tea/pot.py": None})
    repo.commit({"CLAUDE.md": "Brewing is in `tea/pot.py`."})
    assert summary(repo) == [("dead-path", "tea/pot.py", None)]
    repo.commit({"CLAUDE.md": "Il était dans `tea/pot.py`."})
    assert summary(repo) == []


def test_rewording_a_stale_line_does_not_excuse_it(repo):
    after_change(repo, "If in doubt, read `tea/pot.py`.", BEFORE, {"tea/pot.py": None})
    repo.commit({"CLAUDE.md": "If unsure, read `tea/pot.py`."})
    assert summary(repo) == [("dead-path", "tea/pot.py", None)]


def test_a_folder_for_passing_files_is_not_missed(repo):
    for _ in range(2):
        after_change(repo, "Drafts go in `drafts/`.", {"drafts/a.md": "x"}, {"drafts/a.md": None})
    assert summary(repo, None) == []


def test_a_diagram_redrawn_under_another_top_is_not_about_the_old_folder(repo):
    after_change(repo, "```\napp/\n└── tea/\n```", BEFORE, dict.fromkeys(BEFORE))
    assert summary(repo) == [("dead-path", "tea/", None)]
    repo.commit({"CLAUDE.md": "```\nEachProduct/\n└── tea/\n```"})
    assert summary(repo) == []


def test_a_diagram_may_leave_out_the_source_root(repo):
    repo.commit({"old/shop/ui/Till.kt": "class Till\n"})
    repo.commit({"old/shop/ui/Till.kt": None, "shop/ui/src/main/kotlin/Till.kt": "class Till\n"})
    repo.commit(
        {"CLAUDE.md": "```\nshop/\n└── ui/\n    └── Till.kt\n```\n\nSee `shop/ui/Till.kt`."}
    )
    assert summary(repo, None) == []


def test_a_folder_whose_contents_are_ignored_cannot_be_checked(repo):
    after = dict.fromkeys(BEFORE) | {".gitignore": "tea/*\n"}
    assert after_change(repo, "Output goes to `tea/`.", BEFORE, after, None) == []


def test_a_bare_name_that_went_long_before_the_memory_came_is_only_a_suspect(repo):
    repo.commit(BEFORE | {"brew.py": "HOT = 1\n"})
    repo.commit({"tea/pot.py": None, "brew.py": None})
    repo.commit({"CLAUDE.md": "Brewing is in `brew.py` and `tea/pot.py`."}, day="2028-01-01")
    assert summary(repo, "suspect") == [("dead-path", "brew.py", None)]
    assert summary(repo) == [("dead-path", "tea/pot.py", None)]


def test_an_example_is_contradicted_by_a_move_but_not_by_a_deletion(repo):
    memory = "Short names, e.g. `tea/pot.py` or `tea/cup.py`."
    found = after_change(repo, memory, BEFORE, MOVE | {"tea/cup.py": None})
    assert found == [("dead-path", "tea/pot.py", "kitchen/pot.py")]
    assert summary(repo, "suspect") == [("dead-path", "tea/cup.py", None)]


def test_a_data_file_that_the_code_still_names_is_only_a_suspect(repo):
    before = {"state/last.json": "{}", "save.py": "open('state/last.json', 'w')\n"}
    change = {"state/last.json": None}
    found = after_change(repo, "See `state/last.json`.", before, change, "suspect")
    assert found == [("dead-path", "state/last.json", None)]


@pytest.mark.parametrize(
    "memory",
    [
        "```python\n# tea/pot.py\ndef brew(): ...\n```",
        "```\ntea/\n├── pot.py\n├── kettle.py\n├── tray.py\n└── spoon.py\n```",
        "Recommended layout:\n\n```\ntea/\n├── pot.py\n└── kettle.py\n```",
        "```sh\ncp template.py tea/pot.py\n```",
        "# Notes\n\n## Changelog\n\n### Spring\n\n- `tea/pot.py` steeps longer",
        "# Migration plan\n\n## Files\n\n- `tea/pot.py`",
    ],
)
def test_sketches_and_records_do_not_claim_a_deleted_file(repo, memory):
    assert after_change(repo, memory, BEFORE, {"tea/pot.py": None}, None) == []


def test_a_diagram_that_was_true_is_held_to_it(repo):
    memory = "The layout looks like this:\n\n```\ntea/\n├── pot.py\n└── cup.py\n```"
    assert after_change(repo, memory, BEFORE, MOVE) == [("dead-path", "pot.py", "kitchen/pot.py")]


@pytest.mark.parametrize(
    ("memory", "path"),
    [
        ("Save reports in `reports/`.", "reports/may.md"),
        ("Put temporary scripts in `odds/`.", "odds/try.py"),
        ("Your `config.json` is read at the start.", "tools/wheel/config.json"),
        ("The app starts with `bin/serve`.", "tests/shop/bin/serve"),
        ("Name branches thus:\n\n- `docs/` for prose", "docs/a.md"),
        ("Views are named in PascalCase (`TideTable.tsx`).", "ui/TideTable.tsx"),
        ("- `notes/tides/` has the tables when present.", "notes/tides/may.py"),
        ("The build leaves gitignored pages in `site/made/`.", "site/made/page.ts"),
        ("Read `notes/tides.md` if it exists.", "notes/tides.md"),
        ("If there is a `notes/tides.md`, read it.", "notes/tides.md"),
        ("Run `tests/ExampleTest.php`.", "tests/ExampleTest.php"),
        ("```sh\npytest tests/test_pot.py  # a single test file\n```", "tests/test_pot.py"),
    ],
)
def test_a_path_that_is_not_the_deleted_one(repo, memory, path):
    assert after_change(repo, memory, {path: "1\n"}, {path: None}, None) == []


def test_a_place_for_code_that_is_gone_is_a_suspect(repo):
    found = after_change(repo, "Put brewers in `tea/`.", BEFORE, dict.fromkeys(BEFORE), "suspect")
    assert found == [("dead-path", "tea/", None)]


def test_a_line_that_names_both_places_tells_of_the_move(repo):
    repo.commit(BEFORE | {"CLAUDE.md": "Notes."})
    repo.commit(MOVE)
    repo.commit({"CLAUDE.md": "For `tea/pot.py` read `kitchen/pot.py`."})
    assert summary(repo, None) == []


def test_a_path_first_written_by_the_commit_that_deleted_it_is_a_suspect(repo):
    change = {"tea/pot.py": None, "CLAUDE.md": "Mind `tea/pot.py`."}
    assert after_change(repo, "Notes.", BEFORE, change, "suspect") == [
        ("dead-path", "tea/pot.py", None)
    ]


@pytest.mark.parametrize(
    ("memory", "before", "after"),
    [
        (
            "All in `tea/`.",
            {"tea/pot.py": BODY, "kitchen/sink.py": "WET = 1\n"},
            {"kitchen/pot.py": BODY},
        ),
        ("See `tea/pot.py`.", BEFORE, {"v1/tea/pot.py": BODY, "v2/tea/pot.py": BODY + "A = 1\n"}),
        ("See `tea/pot.py`.", BEFORE, {"tea/urn.py": BODY + "HOT = 1\n"}),
    ],
)
def test_a_merge_a_copy_or_a_likeness_is_not_fixable(repo, memory, before, after):
    after_change(repo, memory, before, {"tea/pot.py": None, **after})
    assert [(f.level, f.fixable) for f in findings(repo)] == [("contradiction", False)]


def test_code_that_was_put_back_once_is_missed(repo):
    for _ in range(2):
        after_change(repo, "All in `tea/`.", BEFORE, dict.fromkeys(BEFORE))
    assert summary(repo) == [("dead-path", "tea/", None)]


def test_a_plain_folder_that_went_before_it_was_named_is_a_suspect(repo):
    repo.commit({"tables/may.py": "a = 1\n"})
    repo.commit({"tables/may.py": None})
    repo.commit({"CLAUDE.md": "- `tables/` has the tides."})
    assert [finding.level for finding in findings(repo)] == ["suspect"]


def test_a_mere_likeness_is_not_called_a_move(repo):
    text = "".join(f"import shared_{n}\n" for n in range(20))
    after = {"tea/pot.py": None, "tea/invoice.py": text + "total = 2\n"}
    after_change(repo, "See `tea/pot.py`.", {"tea/pot.py": text + "leaves = 1\n"}, after)
    assert "no longer exists; its content may have gone to" in findings(repo)[0].message


LONG = "tea/steeping_timer.py"


@pytest.mark.parametrize(
    ("file", "memory", "level"),
    [
        ("CLAUDE.md", f"See `{LONG}`.", "contradiction"),
        ("CLAUDE.md", f"```sh\npython {LONG}\n```", "contradiction"),
        ("cups/CLAUDE.md", f"See `{LONG}`.", "contradiction"),
        ("CLAUDE.md", "See `steeping_timer.py`.", "suspect"),
        ("CLAUDE.md", f"```\n1. The guest asks\n   then {LONG}\n```", "suspect"),
        ("CLAUDE.md", f'Good: "The water is timed by `{LONG}`"', "suspect"),
        ("CLAUDE.md", f"Split files: `{LONG}` → `tea/timer/start.py`", "suspect"),
        ("CLAUDE.md", f"# A\n\nDeleted: `steeping_timer`.\n\n# B\n\nSee `{LONG}`.", "suspect"),
        ("cups/CLAUDE.md", "Drafts can be anywhere, even in `tea/`.", "suspect"),
        ("cups/CLAUDE.md", "```\nstarter/\n└── tea/\n    └── steeping_timer.py\n```", "suspect"),
    ],
)
def test_a_contradiction_needs_a_plain_claim_of_a_certain_place(repo, file, memory, level):
    repo.commit({file: memory, LONG: "a = 1\n"})
    repo.commit({LONG: None})
    assert {f.level for f in findings(repo) if f.rule == "dead-path"} == {level}


def test_a_file_that_was_split_into_a_folder_is_not_fixable(repo):
    text = "".join(f"step_{n} = {n}\n" for n in range(20))
    after = {"tea/pot.py": None, "tea/pot/steps.py": text, "tea/pot/lid.py": "lid = 1\n"}
    after_change(repo, "See `tea/pot.py`.", {"tea/pot.py": text + "lid = 1\n"}, after)
    assert [finding.fixable for finding in findings(repo)] == [False]


def test_a_document_that_only_ends_the_same_way_is_a_suspect(repo):
    path = "changes/add-cache/specs/auth.md"
    after_change(repo, "Cite specs as `specs/auth.md`.", {path: "Text.\n"}, {path: None})
    assert [finding.level for finding in findings(repo)] == ["suspect"]


@pytest.mark.parametrize(
    "memory",
    [
        "Run one file: `pytest tea/pot.py`.",
        "Tests mirror the source. E.g. `tea/pot.py` has a twin.",
        "`tea/pot.py` (in `shop/`) brews.",
    ],
)
def test_a_path_that_shows_a_form_or_may_start_elsewhere_is_no_contradiction(repo, memory):
    before = BEFORE | {"shop/tea/pot.py": "A = 1\n"} if "shop" in memory else BEFORE
    assert after_change(repo, memory, before, {"tea/pot.py": None}) == []


@pytest.mark.parametrize(
    ("memory", "file"),
    [
        ("Edit `app/gen/android/Main.kt`.", "app/gen/android/Main.kt"),
        ("This creates the project in `app/android/`.", "app/android/Main.kt"),
        ("Admission is in `hooks/admission/`.", "vendor/lib/hooks/admission/a.go"),
        ("Admission is in `hooks/admission/`.", "external/lib/hooks/admission/a.go"),
        ("# Teashop AGENT.md\n\nBrew.", "AGENT.md"),
    ],
)
def test_what_is_built_copied_in_or_only_a_title_is_no_contradiction(repo, memory, file):
    assert after_change(repo, memory, {file: "x\n"}, {file: None}) == []


def test_a_memory_among_the_documents_speaks_for_the_whole_repository(repo):
    repo.commit({"docs/CLAUDE.md": "See `store/disk/`.", "src/store/disk/a.py": BODY})
    repo.commit({"src/store/disk/a.py": None})
    assert summary(repo) == [("dead-path", "store/disk/", None)]


def test_one_part_of_a_file_that_became_a_folder_elsewhere_is_no_fix(repo):
    after = {"tea/pot.py": None, "shop/pot/pot_lid.py": BODY, "shop/pot/spout.py": "A = 1\n"}
    after_change(repo, "See `tea/pot.py`.", BEFORE, after)
    assert [finding.fixable for finding in findings(repo)] == [False]


@pytest.mark.parametrize(
    ("memory", "file"),
    [
        ("Keep docs/notebooks tidy.", "docs/notebooks/a.py"),
        ("It shortens files such as notes and GEMINI.md.", "GEMINI.md"),
        ("It shortens notes (GEMINI.md, lists).", "GEMINI.md"),
        ("The `.review/` folder is temporary.", ".review/a.md"),
        ("```\ntea/\n├── out/    ← gitignored\n└── cup.py\n```", "tea/out/a.py"),
        ("Pictures: `tea/shots/`.", "tea/shots/a.png"),
        ("It has `app/entry.py`.", "playground/shop/app/entry.py"),
    ],
)
def test_loose_speech_and_passing_files_are_no_contradiction(repo, memory, file):
    before = {file: "x\n", "tea/cup.py": 'save("shots")\n'}
    assert after_change(repo, memory, before, {file: None}) == []


def test_a_moved_folder_is_faulted_in_the_heading_and_not_in_each_path_below(repo):
    before = {"apps/tea/src/pot.py": BODY}
    after = {"apps/tea/src/pot.py": None, "shop/tea/src/pot.py": BODY}
    found = after_change(repo, "## Files in `apps/tea`\n\n- `src/pot.py` brews.", before, after)
    assert found == [("dead-path", "apps/tea", "shop/tea")]


@pytest.mark.parametrize(
    ("memory", "file"),
    [
        ("It reads `tea.config.ts`.", "tea.config.ts"),
        ("Follow SECURITY.md.", "SECURITY.md"),
        ("See [`tea/pot.py`](https://example.com/other/tea/pot.py).", "tea/pot.py"),
        ("Nenne sie kurz (z.B. `tea/pot.py`).", "tea/pot.py"),
    ],
)
def test_a_file_of_a_user_or_another_project_is_no_contradiction(repo, memory, file):
    before = {file: "x\n", "load.ts": 'read("tea.config.ts");\n'}
    assert after_change(repo, memory, before, {file: None}) == []


def test_a_line_retold_in_another_language_under_an_example_is_no_contradiction(repo):
    after_change(repo, "## Examples\n\n`tea/pot.py` keittää.", BEFORE, MOVE)
    repo.commit({"CLAUDE.md": "## Examples\n\n`tea/pot.py` on poistettu käytöstä."})
    assert summary(repo) == []


@pytest.mark.parametrize(
    ("loader", "level"),
    [('load(join(".teashop", "recipes"))\n', "suspect"), ("load()\n", "contradiction")],
)
def test_a_hidden_folder_that_the_program_looks_for_may_be_a_user_s(repo, loader, level):
    before = {".teashop/recipes/mint.md": "Mint.\n", "load.py": loader}
    after = {".teashop/recipes/mint.md": None}
    found = after_change(repo, "Recipes come from `.teashop/recipes/`.", before, after, level)
    assert found == [("dead-path", ".teashop/recipes/", None)]
