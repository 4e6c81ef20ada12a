from support.gates import CODE, NOTES, check, moved, start


def test_a_finding_shows_the_line_the_code_the_commit_and_the_replacement(repo):
    start(repo, {"CLAUDE.md": "# Auth\n\nCall `sign_in()` first.\n"})
    renamed = CODE["src/auth.py"].replace("sign_in", "log_in")
    commit = repo.commit({"src/auth.py": renamed}, "Rename it")
    [finding] = check(repo).json["findings"]
    assert check(repo, format="full").out.partition("\n\n")[0].splitlines() == [
        f"error[missing-symbol]: {finding['message']}",
        " --> CLAUDE.md:3:7",
        "  |",
        "3 | Call `sign_in()` first.",
        "  |       ^^^^^^^",
        " ::: src/auth.py:1",
        "1 | def log_in(user):",
        f"  | --- {finding['evidence']['note']}",
        f'  = commit: {commit[:7]} "Rename it" (Test, 2026-03-02)',
        "  = help: replace with `log_in`",
    ]


def test_the_underline_allows_for_wide_and_combining_characters_and_tabs(repo):
    start(repo, {"CLAUDE.md": "認証e\u0301\t`src/認証.py`\n", "src/認証.py": "x = 1\n"})
    repo.commit({"src/認証.py": None})
    assert f"  | {' ' * 10}{'^' * 11}\n" in check(repo, format="full").out


def test_a_long_line_is_cut_around_the_subject(repo):
    start(repo, {"CLAUDE.md": f"{'word ' * 200}`src/auth.py` {'word ' * 200}\n"})
    repo.commit({"src/auth.py": None})
    quoted, underline = check(repo, format="full").out.splitlines()[3:5]
    assert len(quoted) < 150 and quoted.index("src/auth.py") == underline.index("^")


def test_suspects_do_not_bury_a_contradiction(repo):
    typos = "".join(f"# Bill {n}\n\nSee `src/billing{n}.py`.\n\n" for n in range(30))
    start(repo, {"CLAUDE.md": typos + NOTES})
    repo.commit(moved("src/auth.py", "src/login.py"))
    out = check(repo, format="full").out
    assert out.startswith("error[dead-path]") and "and 25 more suspects" in out
    assert len(out.splitlines()) < 25
    assert check(repo, "--all", format="full").out.count("suspect[") == 30


def test_colour_is_for_terminals_and_no_color_wins(repo, monkeypatch):
    start(repo)
    repo.commit({"src/auth.py": None})
    assert "\x1b" not in check(repo, format="full").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[1;31merror" in check(repo, format="full").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in check(repo, format="full").out
