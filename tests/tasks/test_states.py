"""Random sequences of what assistants, people and the clock do, against a model."""

import itertools
import shutil
from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from memvet.codebase.errors import Refused
from memvet.tasks import leases
from memvet.tasks.decisions import reject
from memvet.tasks.listing import count_by_state, list_events
from memvet.tasks.model import Change
from memvet.tasks.proposals import propose
from memvet.tasks.states import MOVES, STATES
from memvet.tasks.store import sqlite_url
from memvet.tasks.undoing import undo
from support.queues import STYLE, Desk
from support.repos import Repo


def section(name, revision):
    return f"## Auth\n\nCall `{name}()` for request {revision}.\n"


def notes(auth):
    return f"{auth}\n{STYLE}"


def succeeds(action, *args):
    try:
        action(*args)
    except Refused:
        return False
    return True


class Workflow(RuleBasedStateMachine):
    """One stale section. The model is its text on disk, and the one lease that may be valid."""

    def __init__(self, template, folder, reached):
        super().__init__()
        repo = Repo(shutil.copytree(template, folder))
        self.desk = Desk(repo, sqlite_url(folder / ".git/memvet/queue.sqlite3"))
        self.reached = reached
        self.revisions = itertools.count(1)
        self.on_disk = self.committed = section("refresh_token", 0)
        self.tokens, self.valid = [], None
        self.proposal = self.before_approval = None

    @property
    def task(self):
        return max(self.desk.tasks(states=STATES), key=lambda task: task.id)

    @rule()
    def claim(self):
        was_open = self.task.state == "open"
        lease = self.desk.claim()
        assert not (lease and self.valid) and (lease or not was_open)
        if lease:
            self.valid = lease.token
            self.tokens.append(lease.token)

    @precondition(lambda self: self.valid)
    @rule()
    def expire(self):
        self.desk.now += leases.LEASE
        self.valid = None

    @precondition(lambda self: self.tokens)
    @rule(latest=st.booleans())
    def propose(self, latest):
        token = self.tokens[-1 if latest else 0]
        text = section("renew_session", next(self.revisions))
        accepted = succeeds(self.desk.do, propose, self.task.id, token, Change("edit", text), "x")
        assert accepted == (token == self.valid)
        if accepted:
            self.valid, self.proposal = None, text

    @precondition(lambda self: self.task.state in ("open", "claimed"))
    @rule(approve=st.booleans(), commit=st.booleans())
    def work_on_it(self, approve, commit):
        """Several steps in their usual order, which chance alone seldom finds."""
        self.claim()
        if self.valid:
            self.propose(latest=True)
            if approve:
                self.approve()
            if commit:
                self.commit_and_audit() if self.on_disk != self.committed else self.restart()

    @precondition(lambda self: self.task.state == "proposed")
    @rule()
    def approve(self):
        applied = succeeds(self.desk.approve, self.task.id)
        assert applied == (self.on_disk == self.committed)
        if applied:
            self.before_approval, self.on_disk = self.on_disk, self.proposal

    @precondition(lambda self: self.task.state == "proposed")
    @rule()
    def reject(self):
        self.desk.decide(reject, self.task.id, "no")

    @precondition(lambda self: self.task.state == "approved" and self.on_disk == self.proposal)
    @rule()
    def undo(self):
        self.desk.decide(undo, self.task.id)
        self.on_disk = self.before_approval

    @rule(commit=st.booleans())
    def edit(self, commit):
        self.on_disk = section("refresh_token", next(self.revisions))
        self.desk.repo.write({"AGENTS.md": notes(self.on_disk)})
        if commit:
            self.commit_and_audit()

    @precondition(lambda self: self.on_disk != self.committed)
    @rule()
    def commit_and_audit(self):
        self.desk.repo.commit()
        self.desk.audit()
        self.committed, self.valid = self.on_disk, None
        assert [t.state for t in self.desk.tasks()] == ["open"] * ("refresh_token" in self.on_disk)

    @rule()
    def restart(self):
        self.desk.restart()
        self.desk.audit()

    @invariant()
    def only_approvals_change_the_file(self):
        assert self.desk.repo.read("AGENTS.md") == notes(self.on_disk)

    @invariant()
    def the_log_and_the_counts_tell_the_states(self):
        states = {}
        for event in list_events(self.desk.store, size=1000).items[::-1]:
            assert event.before == states.get(event.task)
            assert event.before is None or event.after in MOVES[event.before]
            states[event.task] = event.after
        assert states == {task.id: task.state for task in self.desk.tasks(states=STATES)}
        assert Counter(count_by_state(self.desk.store)) == Counter(states.values())
        self.reached.update(states.values())

    def teardown(self):
        self.desk.store.close()


def test_any_sequence_of_claim_expire_propose_approve_edit_and_restart(local, tmp_path):
    local.break_auth(notes(section("refresh_token", 0)))
    local.store.close()
    folders, reached = (tmp_path / f"run{n}" for n in itertools.count()), set()
    run_state_machine_as_test(
        lambda: Workflow(local.repo.path, next(folders), reached),
        settings=settings(max_examples=12, stateful_step_count=20),
    )
    assert {"claimed", "proposed", "approved", "done"} <= reached
