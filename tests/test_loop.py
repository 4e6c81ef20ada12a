"""memvet's main job from end to end, with real processes."""

from support.assistants import AGENTS, AUTH, RENAMED, over_stdio
from support.daemons import Daemon


def test_a_rename_becomes_a_task_a_proposal_an_approved_edit_and_is_done(repo):
    # Bytes that a careless writer would normalise.
    original = b"\xef\xbb\xbf" + AGENTS.replace("\n", "\r\n").encode() + b"Latin-1: \xe9  "
    first = repo.commit({"src/auth.py": AUTH, "AGENTS.md": original})
    notes = repo.path / "AGENTS.md"

    with Daemon(repo.path) as daemon:
        daemon.audited(first)
        assert repo.json("tasks")["tasks"] == []

        rename = repo.commit(RENAMED, "Rename refresh_token")
        daemon.audited(rename)
        (task,) = repo.json("tasks")["tasks"]
        assert (task["state"], task["file"]) == ("open", "AGENTS.md")

        with over_stdio(repo) as assistant:
            claim = assistant.call("claim_refresh_task")
            (finding,) = claim["findings"]
            assert claim["task_id"] == task["id"]
            assert finding["commit"] == rename

            text = claim["memory"]["text"]
            still_wrong = assistant.answer(claim, text=text.replace("each upload", "every upload"))
            assert "refresh_token" in assistant.refusal("propose_refresh", **still_wrong)

            mended = text.replace(finding["subject"], finding["replacement"])
            assistant.call("propose_refresh", **assistant.answer(claim, text=mended))

        assert [each["state"] for each in repo.json("tasks")["tasks"]] == ["proposed"]
        assert notes.read_bytes() == original
        assert repo.git("status", "--porcelain") == ""

        approval = repo.memvet("approve", task["id"], "--yes")
        assert approval.returncode == 0, approval.stderr
        assert notes.read_bytes() == original.replace(b"refresh_token", b"renew_session")
        assert repo.git("diff", "--name-only") == "AGENTS.md"
        new_files = repo.git("ls-files", "--others").splitlines()
        assert all(path.startswith(".memvet/stamps/") for path in new_files)
        assert [each["state"] for each in repo.json("tasks")["tasks"]] == ["approved"]

        daemon.audited(repo.commit(message="Refresh the notes"))
        assert repo.json("tasks")["tasks"] == []
        assert [each["state"] for each in repo.json("tasks", "--all")["tasks"]] == ["done"]
    assert repo.memvet("check").returncode == 0
