import os

import pytest

from memvet.codebase.errors import MemvetError, Refused
from memvet.memories.catalog import Catalog, VersionConflict
from memvet.memories.creation import plan_add
from memvet.memories.model import Author
from memvet.tasks import leases
from memvet.tasks.decisions import reject
from memvet.tasks.errors import Overtaken, StillWrong
from memvet.tasks.model import Change
from memvet.tasks.proposals import propose, propose_change, propose_memory
from support.queues import AUTH, CODE, MENDED, NOTES, RENAMED, STYLE, UPLOADS, stored


def test_a_proposal_that_is_still_wrong_is_refused_and_can_be_mended(desk):
    task = desk.break_auth()
    token = desk.claim().token
    reworded = [AUTH.replace("each", "every"), AUTH.replace("for each", "if there was a")]
    for wrong in [*(Change("edit", text) for text in reworded), Change("confirm")]:
        with pytest.raises(StillWrong) as refusal:
            desk.do(propose, task.id, token, wrong, "why")
        assert ["refresh_token" in f.subject for f in refusal.value.findings] == [True]
    proposal = desk.do(propose, task.id, token, Change("edit", MENDED), "why")
    assert "+Call `renew_session()` first." in proposal.diff
    assert (desk.state(task.id), desk.repo.git("status", "--porcelain")) == ("proposed", "")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (Change("edit", AUTH + "<!-- memvet: ignore missing-symbol: fine -->\n"), "comment"),
        (Change("edit", MENDED + "\n```\n"), "fence"),
        (Change("edit", AUTH), "changes nothing"),
        (Change("edit"), "needs the memory's whole new text"),
        (Change("confirm", MENDED), "takes no text"),
        (Change("fix"), "the action is"),
        (Change("edit", MENDED + "x" * 5_000_000), "limit"),
    ],
    ids=range(7),
)
def test_what_an_assistant_may_not_propose(local, change, cause):
    task = local.break_auth()
    with pytest.raises(MemvetError, match=cause):
        local.do(propose, task.id, local.claim().token, change, "why")
    assert local.state(task.id) == "claimed"


def test_a_proposal_for_a_memory_edited_since_the_claim_is_refused(desk):
    task = desk.break_auth()
    token = desk.claim().token
    desk.repo.commit({"AGENTS.md": NOTES.replace("each request", "every request")})
    with pytest.raises(Overtaken):
        desk.do(propose, task.id, token, Change("edit", MENDED), "why")
    assert desk.propose(task.id).state == "pending"


def test_the_brief_has_the_hunk_the_code_now_and_what_was_tried(desk):
    task = desk.break_auth()
    desk.do(leases.release, task.id, desk.claim().token, "out of time")
    desk.propose(task.id)
    desk.decide(reject, task.id, "say when")
    brief = desk.brief(task.id)
    (exhibit,) = brief.exhibits
    assert brief.memory.text.strip() == AUTH.strip()
    assert exhibit.commit.subject == "Rename refresh_token"
    assert "-def refresh_token(client):\n+def renew_session(client):" in exhibit.hunk
    assert exhibit.code.text.startswith("def renew_session(client):")
    assert [p.verdict for p in brief.rejected] == ["say when"]
    assert brief.notes == ["assistant released: out of time"]


def test_the_brief_of_a_suspect_has_the_hunk_that_rewrote_the_definition(local):
    (exhibit,) = local.brief(local.doubt_uploads().id).exhibits
    assert "-    with open(path" in exhibit.hunk and "+    client.finish_upload()" in exhibit.hunk
    assert exhibit.code.text.endswith("client.finish_upload()\n")


def test_the_brief_shows_the_place_of_a_removed_line_after_the_file_has_moved_on(local):
    local.repo.commit({"src/auth.py": CODE, "AGENTS.md": UPLOADS})
    rest = CODE.partition("def upload_file")[0] + "LAST = 1\n"
    local.repo.commit({"src/auth.py": rest})
    local.repo.commit({"src/auth.py": "".join(f"import m{n}\n" for n in range(40)) + rest})
    (exhibit,) = local.brief(local.audit().opened[0].id).exhibits
    assert "LAST = 1" in exhibit.code.text and "import" not in exhibit.code.text


def test_the_brief_of_a_moved_file_says_where_it_went(local):
    local.repo.commit({"src/auth.py": CODE, "AGENTS.md": "Tokens are in `src/auth.py`.\n"})
    local.repo.commit({"src/auth.py": None, "src/session.py": CODE})
    (exhibit,) = local.brief(local.audit().opened[0].id).exhibits
    assert exhibit.hunk == "rename from src/auth.py\nrename to src/session.py\n"


def test_a_requested_change_is_judged_by_the_working_tree_and_survives_audits(desk):
    desk.repo.commit({"src/auth.py": CODE, "AGENTS.md": NOTES})
    desk.repo.write({"src/auth.py": RENAMED})
    ask = ("AGENTS.md#auth", Change("edit", MENDED), "I renamed it")
    with pytest.raises(VersionConflict):
        desk.do(propose_change, *ask, by="assistant", expect_version="older")
    proposal = desk.do(propose_change, *ask, by="assistant")
    assert desk.do(propose_change, *ask, by="assistant") == proposal
    for step, state in [(dict, "proposed"), (lambda: desk.approve(1), "approved")]:
        step()
        desk.audit()
        assert desk.states() == [state]
    assert not (desk.repo.path / ".memvet").exists(), "writing is not verifying"
    desk.repo.commit()
    desk.audit()
    assert desk.states() == ["done"]


def test_a_rejected_request_leaves_no_task(desk):
    desk.repo.commit({"AGENTS.md": STYLE})
    desk.do(propose_change, "AGENTS.md#style", Change("archive"), "obvious", by="assistant")
    assert desk.decide(reject, 1, "keep it").state == "dismissed"


@pytest.mark.parametrize("store", ["memvet", "doctrine"])
def test_a_new_memory_is_written_only_on_approval(local, store):
    local.repo.commit()
    with local.queue() as queue:
        fields = {"title": "Deploys", "body": "Never on a Friday."}
        catalog, today = Catalog(queue.tracked()), local.now.date()
        _, files = plan_add(catalog, fields, by=Author("bot"), today=today, store=store)
    local.do(propose_memory, files, "worth keeping", by="bot")
    local.audit()
    assert (local.states(), local.repo.git("status", "--porcelain")) == (["proposed"], "")
    local.approve(1)
    local.repo.commit()
    assert (local.audit().health.memories, local.states()) == (1, ["done"])


def test_a_doctrine_memory_takes_a_new_title_summary_and_scope(local):
    local.repo.commit({"src/auth.py": CODE, "lib/auth.py": ""})
    paths = ("--path", "src/auth.py", "--store", "doctrine", "--key", "mem.fact.auth")
    local.repo.json("memory", "add", "--title", "Old title", "--body", "Be brief.", *paths)
    local.repo.commit()
    fields = {"title": "New title", "summary": "In short", "paths": ("lib/auth.py",)}
    diff = local.do(
        propose_change, "mem.fact.auth", Change("edit", fields=fields), "x", by="a"
    ).diff
    local.wait(days=2)
    local.approve(1)
    added = [line for line in diff.split("\n") if line.startswith("+")]
    assert added == [line for line in local.repo.git("diff").split("\n") if line.startswith("+")]
    assert {'+title = "New title"', '+summary = "In short"'} <= set(added)
    assert "lib/auth.py" in diff


@pytest.mark.parametrize(
    "path",
    [
        "../outside.md",
        ".git/hooks/pre-commit",
        "src/auth.py",
        "AGENTS.md",
        ".memvet/memories/../../AGENTS.md",
        ".memvet/memories/.git/config.md",
        ".memvet/memories/linked/note.md",
        ".memvet/memories/run.sh",
        ".memvet/memories/taken.md",
        ".doctrine/memory/items/mem.fact.link",
    ],
)
def test_a_proposal_can_name_only_a_new_file_of_a_store(local, tmp_path, path):
    local.repo.write({".memvet/memories/taken.md": stored("Taken")})
    os.symlink(tmp_path, local.repo.path / ".memvet/memories/linked")
    local.repo.commit()
    files = {".memvet/memories/new.md": stored("New").encode(), path: b"../../../elsewhere"}
    with pytest.raises(Refused, match=r"not a file of a memory store|exists already"):
        local.do(propose_memory, files, "why", by="bot")
    assert local.tasks() == []
