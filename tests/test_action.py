"""The GitHub Action's own scripts, and the pipelines in docs/ci.md, run on real clones."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.gates import branch, checked_out_as_pull_request, clone, start
from support.programs import need
from support.repos import MEMVET

ROOT = Path(__file__).parent.parent
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
SCRIPTS = {step["id"]: step["run"] for step in ACTION["runs"]["steps"] if {"id", "run"} <= {*step}}


def documented(marker):
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    return next(block for block in blocks if marker in block)


def bash(script, checkout, **env):
    return subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=checkout.path,
        env=os.environ | env,
        capture_output=True,
        text=True,
    )


def run_action(runner, temp, base="", severity="", **event):
    (temp / "memvet/bin").mkdir(parents=True)
    (temp / "memvet/bin/memvet").symlink_to(MEMVET)
    env = event | {"RUNNER_TEMP": str(temp), "GITHUB_STEP_SUMMARY": str(temp / "summary")}
    fetched = bash(SCRIPTS["history"], runner, BASE=base, GITHUB_OUTPUT=str(temp / "out"), **env)
    assert fetched.returncode == 0, fetched.stderr
    outputs = dict(line.split("=", 1) for line in (temp / "out").read_text().splitlines())
    done = bash(SCRIPTS["check"], runner, BASE=outputs["base"], SEVERITY=severity, **env)
    assert os.listdir(outputs["cache"])
    return done


@pytest.fixture
def proposed(repo):
    """main is already wrong about billing, and the branch `change` breaks the critical section."""
    start(repo)
    repo.commit({"src/billing.py": None})
    branch(repo, {"src/auth.py": None})
    return repo


@pytest.mark.parametrize(
    ("inputs", "errors"),
    [({}, 1), ({"base": "none"}, 2), ({"base": "none", "severity": "high"}, 1)],
)
def test_the_action_fetches_what_a_pull_request_needs(proposed, tmp_path, inputs, errors):
    runner = checked_out_as_pull_request(proposed, tmp_path / "runner", depth=1)
    done = run_action(runner, tmp_path / "temp", GITHUB_BASE_REF="main", **inputs)
    assert (done.returncode, done.stdout.count("::error ")) == (1, errors), done.stderr
    assert "src/auth.py" in (tmp_path / "temp/summary").read_text()


def test_on_a_push_every_finding_counts_also_in_a_clone_without_contents(proposed, tmp_path):
    proposed.git("config", "uploadpack.allowFilter", "true")
    runner = clone(proposed, tmp_path / "runner", "--depth=1", "--filter=blob:none")
    done = run_action(runner, tmp_path / "temp")
    assert (done.returncode, done.stdout.count("::error ")) == (1, 2), done.stderr


def test_actionlint_accepts_the_action_and_the_documented_workflow(repo):
    # actionlint reads only an action's metadata, so its steps are also given as a workflow's.
    steps = [{"uses": "./"}, *ACTION["runs"]["steps"]]
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    inlined = {
        "on": {"workflow_call": {"inputs": inputs}},
        "jobs": {"check": {"runs-on": "ubuntu-latest", "steps": steps}},
    }
    repo.write(
        {
            "action.yml": (ROOT / "action.yml").read_text(),
            ".github/workflows/inlined.yml": yaml.safe_dump(inlined),
            ".github/workflows/documented.yml": re.sub(
                r"\S+/memvet@\S+", "./", documented("runs-on")
            ),
        }
    )
    command = [need("actionlint"), "-shellcheck", need("shellcheck")]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(("target", "errors"), [("main", 1), ("", 2)])
def test_the_documented_gitlab_job(proposed, tmp_path, target, errors):
    job = yaml.safe_load(documented("codequality"))["memvet"]
    runner = clone(proposed, tmp_path / "runner", "--single-branch", "-b", "change")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = bash(
        "\n".join(job["script"]), runner, PATH=path, CI_MERGE_REQUEST_TARGET_BRANCH_NAME=target
    )
    assert done.returncode == 1, done.stderr
    issues = json.loads(runner.read(job["artifacts"]["reports"]["codequality"]))
    assert len(issues) == 2 and sum(issue["severity"] != "minor" for issue in issues) == errors
