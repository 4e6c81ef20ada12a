import os

import pytest

from memvet.codebase.errors import Refused
from memvet.codebase.repository import Repository
from memvet.tasks import leases
from memvet.tasks.errors import NoSuchTask
from memvet.tasks.listing import count_by_state, list_events
from memvet.tasks.model import Change
from memvet.tasks.proposals import propose
from memvet.tasks.undoing import undo
from memvet.tasks.waiting import Waiting, read_waiting
from support.queues import MENDED, exit_code


def test_eight_processes_racing_for_500_tasks_claim_each_once(desk, tmp_path):
    desk.fill(500)
    start, go = os.pipe()

    def race(name):
        os.read(start, 1)
        with desk.queue() as queue, open(tmp_path / name, "w") as claimed:
            while lease := leases.claim(queue, by=name, now=desk.now):
                print(lease.task.id, file=claimed)

    names = [f"racer{n}" for n in range(8)]
    racers = [desk.fork(lambda name=name: race(name)) for name in names]
    os.write(go, b"x" * 8)
    assert list(map(exit_code, racers)) == [0] * 8
    claims = [(int(n), name) for name in names for n in (tmp_path / name).read_text().split()]
    assert len(claims) == 500
    assert dict(claims) == {task.id: task.holder for task in desk.tasks()}
    assert count_by_state(desk.store)["claimed"] == 500


def test_a_holder_whose_lease_ran_out_is_refused_and_the_next_is_unaffected(desk):
    task = desk.break_auth()
    late = desk.claim(by="first").token
    desk.wait(minutes=30)
    with pytest.raises(Refused, match="has ended"):
        desk.do(leases.renew, task.id, late)
    lease = desk.claim(by="second")
    edit = Change("edit", MENDED)
    for attempt, *more in [(leases.renew,), (leases.release, "no"), (propose, edit, "why")]:
        with pytest.raises(Refused, match="has ended"):
            desk.do(attempt, task.id, late, *more)
    assert desk.task(task.id) == lease.task
    assert desk.do(propose, task.id, lease.token, edit, "why").author == "second"


def test_renewing_keeps_the_task(desk):
    desk.fill(1)
    lease = desk.claim()
    desk.wait(minutes=29)
    desk.do(leases.renew, lease.task.id, lease.token)
    desk.wait(minutes=29)
    assert desk.claim(by="another") is None


def test_a_retried_claim_and_a_retried_proposal_give_the_same_answer(desk):
    task = desk.break_auth()
    lease = desk.claim(request_key="k")
    assert desk.claim(request_key="k") == lease
    assert desk.claim(request_key="k", by="another") is None
    first = desk.do(propose, task.id, lease.token, Change("edit", MENDED), "why")
    assert desk.do(propose, task.id, lease.token, Change("edit", MENDED), "why") == first
    with pytest.raises(Refused, match="another proposal"):
        desk.do(propose, task.id, lease.token, Change("archive"), "why")


def test_a_task_that_always_fails_is_parked_and_the_others_proceed(desk):
    desk.fill(2)
    for _ in range(2):
        lease = desk.claim()
        desk.do(leases.release, lease.task.id, lease.token, "too hard")
    assert desk.claim().task.id == 1
    desk.wait(hours=1)
    assert desk.claim().task.id == 2
    assert desk.state(1) == "parked"
    assert (desk.decide(undo, 1).state, desk.task(1).attempts) == ("open", 0)


def test_a_dispute_goes_to_a_person_and_an_interruption_counts_for_nothing(desk):
    desk.fill(1)
    assert desk.do(leases.release, 1, desk.claim().token, "stopped", counted=False).attempts == 0
    assert desk.do(leases.release, 1, desk.claim().token, "wrong", disputed=True).state == "parked"


def test_a_named_task_must_exist_and_be_open(desk):
    desk.fill(3)
    assert desk.claim(skip=[1]).task.id == 2
    with pytest.raises(Refused, match="is claimed"):
        desk.claim(2)
    for absent in (0, 4, 10**30):
        with pytest.raises(NoSuchTask):
            desk.claim(absent)


def test_every_transition_is_logged_with_who_and_when(desk):
    desk.fill(1)
    desk.claim(by="ada")
    claimed_at = desk.now
    desk.wait(hours=1)
    desk.claim(by="bo")
    log = [(e.before, e.after, e.actor, e.at) for e in list_events(desk.store, task=1).items]
    assert log[::-1] == [
        (None, "open", "test", claimed_at),
        ("open", "claimed", "ada", claimed_at),
        ("claimed", "open", "memvet", desk.now),
        ("open", "claimed", "bo", desk.now),
    ]


def test_each_change_leaves_the_waiting_count_for_the_hook(local):
    def waiting():
        with Repository(local.repo.path) as repository:
            return read_waiting(repository)

    assert waiting() == Waiting(0, 0)
    task = local.break_auth()
    assert waiting() == Waiting(open=1, proposed=0)
    local.propose(task.id)
    assert waiting() == Waiting(open=0, proposed=1)
