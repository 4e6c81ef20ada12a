"""Real SIGKILLs, in forked children."""

import itertools
import random
import sys

from sqlalchemy import Engine, event, func, select

from memvet.tasks import schema
from memvet.tasks.approvals import approve
from memvet.tasks.delivery import deliver
from memvet.tasks.listing import intents_of
from memvet.tasks.model import Change
from memvet.tasks.proposals import propose_change
from memvet.tasks.undoing import undo
from support.queues import AUTH, CODE, MENDED, NOTES, RENAMED, STYLE, UPLOADS, die, exit_code

# The calls that open the later parts of a round. The first is the audit.
PARTS = {approve.__code__: 1, deliver.__code__: 2}


def fuse(fatal):
    """A function that kills this process on its `fatal`th call."""
    calls = itertools.count(1)
    return lambda *_: next(calls) == fatal and die()


def test_an_audit_killed_at_any_statement_lands_whole_or_not_at_all(desk):
    desk.repo.commit({"src/auth.py": CODE, "AGENTS.md": NOTES})
    desk.repo.commit({"src/auth.py": RENAMED.replace("upload_file", "send_file")})
    tables = (schema.tasks, schema.proposals, schema.events, schema.audits)

    def audit_until(fatal):
        step = fuse(fatal)

        @event.listens_for(Engine, "after_cursor_execute")
        def _(db, cursor, statement, *rest):
            if statement.startswith(("INSERT", "UPDATE")):
                step()

        desk.audit()
        die()

    for fatal in itertools.count(1):
        assert exit_code(desk.fork(lambda fatal=fatal: audit_until(fatal))) == -9
        with desk.store.read() as db:
            rows = [db.scalar(select(func.count()).select_from(table)) for table in tables]
        if any(rows):
            break
    assert (rows, fatal > 10) == ([2, 2, 2, 1], True)
    assert desk.audit().opened == []


def test_an_approval_killed_at_each_boundary_makes_one_whole_edit(desk):
    task = desk.break_auth().id
    desk.propose(task)
    refreshed = NOTES.replace(AUTH, MENDED)

    def approve_until(fatal):
        step = fuse(fatal)
        event.listen(Engine, "commit", step)
        sys.addaudithook(
            lambda name, args: (name == "os.rename" or is_staging(name, args)) and step()
        )
        desk.approve(task)

    def is_staging(name, args):
        return name == "open" and str(args[0]).endswith(".tmp")

    seen = set()
    for fatal in itertools.count(1):
        code = exit_code(desk.fork(lambda fatal=fatal: approve_until(fatal)))
        seen.add((desk.state(task), desk.repo.read("AGENTS.md")))
        desk.audit()
        if desk.state(task) == "approved":
            assert desk.repo.read("AGENTS.md") == refreshed
            assert len(list(desk.repo.path.glob(".memvet/stamps/*"))) == 1
            assert intents_of(desk.store, task)[-1].state == "delivered"
            desk.decide(undo, task)
        assert (desk.state(task), desk.repo.git("status", "--porcelain")) == ("proposed", "")
        if code == 0:
            break
        assert code == -9
    assert seen == {("proposed", NOTES), ("approved", NOTES), ("approved", refreshed)}


def test_200_kills_at_random_moments_lose_nothing_and_repeat_nothing(local):
    """Each approval adds a line, so one that was lost or repeated would show."""
    standing = local.break_auth()
    chance = random.Random(8)

    def notes(lines):
        return f"{AUTH}\n{UPLOADS}\n{style(lines)}"

    def style(lines):
        return STYLE + "".join(f"- Rule {n}.\n" for n in range(lines))

    def ask(lines):
        change = Change("edit", style(lines))
        return local.do(propose_change, "AGENTS.md#style", change, "one more", by="bot").task

    def work(on_calls):
        part = 0

        # A moment is a count of function calls, so that every run kills at the same ones.
        def watch(frame, what, _):
            nonlocal part
            if what == "call" and is_ours(frame):
                part = PARTS.get(frame.f_code, part)
                on_calls[part]()

        sys.setprofile(watch)
        local.audit()
        if local.state(task) == "proposed":
            local.approve(task)
        sys.setprofile(None)

    def is_ours(frame):
        return frame.f_globals.get("__name__", "").startswith("memvet.")

    moments, task = [itertools.count() for _ in range(3)], ask(1)
    work([count.__next__ for count in moments])
    spans, written, kills, states = [*map(next, moments)], 1, 0, set()
    while kills < 200:
        if local.repo.read("AGENTS.md") == notes(written):
            assert local.state(task) == "approved"
            local.repo.commit()
            local.audit()
            assert (local.state(task), len(intents_of(local.store, task))) == ("done", 1)
            written += 1
            task = ask(written)
        # As many in each part, or the short delivery would draw hardly any.
        fuses = [fuse(0)] * 3
        fuses[kills % 3] = fuse(chance.randrange(1, spans[kills % 3]))
        code = exit_code(local.fork(lambda fuses=fuses: work(fuses)))
        assert code in (0, -9)
        kills += code == -9
        assert local.repo.read("AGENTS.md") in (notes(written - 1), notes(written))
        assert [t.id for t in local.tasks()] == [standing.id, task]
        states.add((code, local.state(task)))
    assert written > 5 and {(-9, "proposed"), (-9, "approved")} <= states
