import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support.programs import need
from support.repos import MEMVET

FOLDER = Path(__file__).parents[2] / "systemd"
UNITS = sorted(p for p in FOLDER.rglob("*") if p.suffix in (".service", ".timer"))


def installed(unit, folder, mistake=""):
    """`verify` wants the program to exist, and a template to have an instance."""
    for source in unit.parent.glob("memvet*"):
        text = re.sub(r"(?m)^ExecStart=\S+", f"ExecStart={MEMVET}", source.read_text())
        (folder / source.name.replace("@", "@one")).write_text(text + mistake)
    return folder / unit.name.replace("@", "@one")


def analyze(*args):
    command = [need("systemd-analyze"), *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("unit", UNITS, ids=lambda unit: unit.name)
def test_systemd_accepts_the_unit(unit, tmp_path):
    done = analyze("verify", "--recursive-errors=no", installed(unit, tmp_path))
    assert done.returncode == 0, done.stderr


def test_a_misspelt_directive_would_be_noticed(tmp_path):
    broken = installed(FOLDER / "memvet.service", tmp_path, "[Service]\nProtectHoem=yes\n")
    assert analyze("verify", "--recursive-errors=no", broken).returncode == 1


@pytest.mark.parametrize("name", ["memvet.service", "memvet-worker@.service"])
def test_the_exposure_of_a_system_unit_is_at_most_1_5(name, tmp_path):
    unit = installed(FOLDER / name, tmp_path)
    done = analyze("security", "--offline=true", "--threshold=15", unit)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("unit", [u for u in UNITS if u.suffix == ".service"], ids=lambda u: u.name)
def test_the_unit_uses_options_that_exist(unit, repo):
    words = shlex.split(re.search(r"(?m)^ExecStart=\S+ (?:-C %f )?(.*)", unit.read_text())[1])
    usage = repo.memvet(words[0], "--help")
    assert usage.returncode == 0
    assert all(word in usage.stdout for word in words if word.startswith("-"))


def test_the_sysusers_entry_makes_the_account_that_the_units_run_as(tmp_path):
    (tmp_path / "etc").mkdir()
    command = [need("systemd-sysusers"), "--dry-run", f"--root={tmp_path}", "-"]
    entry = (FOLDER / "memvet.sysusers.conf").read_text()
    done = subprocess.run(command, input=entry, capture_output=True, text=True)
    assert done.returncode == 0 and re.search("Creating user '?memvet", done.stderr), done.stderr
    assert "\nUser=memvet\n" in (FOLDER / "memvet.service").read_text()
