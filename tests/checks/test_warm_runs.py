"""The cache may only ever save time."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memvet.checks.audit import survey
from memvet.codebase.repository import Repository
from support.checking import findings
from support.repos import MEMVET, Repo

BODY = "(items, rate):\n    return sum(item.price * rate for item in items) + 12\n"
SOURCES = [
    None,
    f"def total_price{BODY}PAGE_SIZE = 40\n",
    f"def gross_price{BODY}PAGE_SIZE = 25\n",
    f"def net_total_price{BODY}",
    'import os\nkey = os.getenv("SHOP_KEY")  # total_price\n',
]
MEMORY = (
    "# Money\n\n`total_price()` is in `shop/a.py`. `PAGE_SIZE` is 40.\n\n"
    "# Places\n\nSee `shop/*.py` and `lib/`. `lib/c.py` does not exist yet.\n\n"
    "# Running\n\nSet `SHOP_KEY`, then `npm run till`. We use `left-pad`.\n"
)
TILL = """import argparse
from enum import Enum

class Tender(Enum):
    CASH = "cash"
    CARD = "card"
    CHEQUE = "cheque"

def open_till(drawer, float_size):
    return drawer.load(float_size)

def close_till():
    return 1

parser = argparse.ArgumentParser(prog="till")
parser.add_argument("--drawer")
parser.add_argument("--quiet")
"""
TILL_MEMORY = (
    "# Tenders\n\nA `Tender` is one of `cash`, `card` or `cheque`.\n\n"
    "# Payment\n\nWe take cash, card and cheque.\n\n"
    "# Opening\n\nCall `open_till(drawer, float_size=5)` in `shop/till.py` first.\n\n"
    "# Starting\n\nRun `till --drawer 2`.\n"
)
TILL_EDITS = [
    ("import argparse", "\nimport argparse"),
    ("return 1", "return 2"),
    ('    CARD = "card"\n', ""),
    ('"cheque"\n', '"cheque"\n    TOKEN = "token"\n'),
    ("float_size", "coins"),
    ("def open_till", "def start_till"),
    ("--drawer", "--tray"),
    ("--quiet", "--silent"),
    ("\ndef close_till():", "\ndef close_till(:"),
]
CONTENTS = {
    "shop/a.py": SOURCES,
    "shop/b.py": SOURCES,
    "lib/c.py": SOURCES,
    "CLAUDE.md": [None, MEMORY, "Intro.\n\n" + MEMORY, MEMORY.replace("is in", "lives in")],
    "AGENTS.md": [None, MEMORY],
    ".gitignore": [None, "lib/\n"],
    "package.json": [None, "{}", '{"scripts": {"till": "x"}, "dependencies": {"left-pad": "1"}}'],
}
WRITE = st.sampled_from([(path, text) for path, texts in CONTENTS.items() for text in texts])
STEP = st.one_of(
    WRITE, WRITE, st.sampled_from(["commit", "commit", "amend", "branch", "back", "reset"])
)


def start(path):
    repo = Repo.create(path)
    repo.commit({"CLAUDE.md": MEMORY, "shop/a.py": SOURCES[1], "shop/b.py": SOURCES[4]})
    repo.commit({"package.json": CONTENTS["package.json"][2]})
    return repo


def take(repo, step):
    if isinstance(step, tuple):
        if step[1] is not None or (repo.path / step[0]).exists():
            repo.write(dict([step]))
    elif step == "commit":
        repo.commit()
    elif step == "amend":
        repo.git("add", "-A")
        repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "amended")
    elif step == "reset":
        repo.git("reset", "-q", "--hard")
    else:
        repo.git("checkout", "-qf", *(["-B", "side", "main~1"] if step == "branch" else ["main"]))


def examined(repo, state_dir=None, processes=1):
    with Repository(repo.path) as repository:
        repository.processes = processes
        repository.state_dir = str(state_dir or repository.state_dir)
        return survey(repository.working_tree()).report.examinations


@settings(max_examples=25)
@given(st.lists(STEP, min_size=4, max_size=12))
def test_a_warm_run_equals_a_cold_one_after_any_history(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("warm")
    repo = start(folder / "repo")
    examined(repo)
    for number, step in enumerate(steps):
        take(repo, step)
        assert examined(repo) == examined(repo, folder / f"cold{number}")


def till(path):
    repo = Repo.create(path)
    repo.commit({"CLAUDE.md": TILL_MEMORY, "shop/till.py": TILL})
    repo.commit({"shop/till.py": TILL + "# Later.\n"})
    examined(repo)
    return repo


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from(TILL_EDITS), st.booleans()), min_size=3, max_size=8))
def test_a_warm_run_equals_a_cold_one_after_edits_within_a_file(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("warm")
    repo, text = till(folder / "repo"), TILL
    for number, ((old, new), committed) in enumerate(steps):
        text = text.replace(old, new) if old in text else text.replace(new, old, 1)
        (repo.commit if committed else repo.write)({"shop/till.py": text})
        assert examined(repo) == examined(repo, folder / f"cold{number}")


@pytest.mark.parametrize(("edit", "spared"), [(0, True), (1, True), (7, True), (4, False)])
def test_an_edit_to_another_part_of_a_file_examines_no_memory(tmp_path, edit, spared):
    repo = till(tmp_path / "repo")
    repo.write({"shop/till.py": TILL.replace(*TILL_EDITS[edit])})
    script = (
        "import sys; from memvet.cli.main import main; main(['check']);"
        "print('memvet.checks.judgement' not in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=repo.path, capture_output=True)
    assert done.stdout.endswith(f"{spared}\n".encode())


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_first_run_shared_among_processes_equals_one_made_alone(tmp_path):
    repo = start(tmp_path / "repo")
    notes = {f"area{n}/AGENTS.md": f"{MEMORY}\n{TILL_MEMORY}See `lib{n}/*.py`.\n" for n in range(4)}
    repo.commit({**notes, "shop/till.py": TILL})
    assert examined(repo, processes=3) == examined(repo, tmp_path / "alone")
    repo.write({"shop/a.py": SOURCES[2], **{f"lib{n}/new.py": "" for n in range(4)}})
    assert examined(repo) == examined(repo, tmp_path / "cold")


@pytest.fixture
def stale(tmp_path):
    repo = start(tmp_path / "repo")
    repo.commit({"shop/a.py": SOURCES[2]})
    return repo


def cache_file(repo):
    return Path(repo.path, ".git/memvet/cache/cache.sqlite3")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database",
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data.replace(b"gross_price", b"wrong_price"),
    ],
)
def test_a_damaged_cache_changes_no_result(stale, damage):
    expected = findings(stale)
    cache_file(stale).write_bytes(damage(cache_file(stale).read_bytes()))
    assert expected and findings(stale) == expected == findings(stale)


def test_a_cache_that_cannot_be_written_changes_no_result(stale):
    expected = findings(stale)
    shutil.rmtree(stale.path / ".git/memvet")
    # Unlike permissions, this stops root too.
    (stale.path / ".git/memvet").write_text("in the way")
    assert expected and findings(stale) == expected


def test_runs_at_once_agree(stale):
    command = [MEMVET, "check", "--format", "json"]
    runs = [subprocess.Popen(command, cwd=stale.path, stdout=subprocess.PIPE) for _ in range(4)]
    reports = {run.communicate()[0].decode() for run in runs}
    assert reports == {stale.memvet(*command[1:]).stdout}
    assert "gross_price" in reports.pop()


def test_blobs_that_arrive_later_are_read(stale):
    expected = findings(stale)
    shutil.rmtree(stale.path / ".git/memvet")
    blob = stale.git("rev-parse", "HEAD~1:shop/a.py")
    stored = stale.path / ".git/objects" / blob[:2] / blob[2:]
    stored.rename(stale.path.parent / "aside")
    assert findings(stale) != expected
    (stale.path.parent / "aside").rename(stored)
    assert findings(stale) == expected


def test_a_warm_run_sees_the_heading_above_a_section_change(repo, tmp_path):
    memory = "# In {}\n\n## Totals\n\nSee `sums.py`.\n"
    repo.commit(
        {"CLAUDE.md": memory.format("shop/old"), "shop/old/sums.py": "", "shop/new/sums.py": ""}
    )
    before = examined(repo)
    repo.write({"CLAUDE.md": memory.format("shop/new")})
    assert before != examined(repo, tmp_path / "cold") == examined(repo)
