import pytest

from support.gates import branch, check, clone, follow_advice, start


@pytest.mark.parametrize("depth", [["--depth=1"], []])
@pytest.mark.parametrize("ref", ["origin/main", "main", "refs/remotes/origin/main", "v1", "id"])
def test_a_missing_base_exits_2_with_a_command_that_fetches_it(repo, tmp_path, ref, depth):
    start(repo)
    branch(repo, {"src/auth.py": None})
    repo.git("checkout", "-q", "main")
    tip = repo.commit()
    repo.git("tag", "v1")
    runner = clone(repo, tmp_path / "runner", "--single-branch", "-b", "change", *depth)
    ref = tip if ref == "id" else ref
    checked = check(runner, "--base", ref)
    assert (checked.code, checked.out) == (2, "")
    follow_advice(runner, checked)
    assert check(runner, "--base", ref).subjects == ["src/auth.py"]


@pytest.mark.parametrize("ref", ["origin/main", "HEAD~1"])
def test_a_clone_too_shallow_for_the_merge_base_says_how_to_deepen_it(repo, tmp_path, ref):
    start(repo)
    branch(repo, {"src/auth.py": None})
    runner = clone(repo, tmp_path / "runner", "--no-single-branch", "--depth=1")
    checked = check(runner, "--base", ref)
    assert checked.code == 2
    follow_advice(runner, checked)
    assert check(runner, "--base", ref).code == 1


@pytest.mark.parametrize("ref", ["", "0" * 40, "--output=x", "HEAD~9"])
def test_a_base_that_no_fetch_would_bring_is_refused(repo, ref):
    start(repo)
    checked = check(repo, f"--base={ref}")
    assert checked.code == 2 and "names no commit" in checked.err


def test_unrelated_histories_are_refused(repo):
    start(repo)
    repo.git("checkout", "-q", "--orphan", "other")
    repo.commit()
    checked = check(repo, "--base", "main")
    assert checked.code == 2 and "shares no history" in checked.err
