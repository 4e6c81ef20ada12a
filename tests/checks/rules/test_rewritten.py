from support.checking import after_change, findings, summary

MEMORY = "`pick_route()` always prefers the ferry when one is running."
OLD = """def pick_route(routes, day):
    open_routes = [route for route in routes if route.runs_on(day)]
    ferries = [route for route in open_routes if route.kind == "ferry"]
    return ferries[0] if ferries else open_routes[0]
"""
NEW = """def pick_route(routes, day):
    costs = estimate(weather.forecast(day), tolls())
    while costs.pending:
        costs.refine(budget=BUDGET)
    return costs.cheapest
"""


def test_a_rewrite_is_a_suspect_at_the_commit_that_made_it(repo):
    repo.commit({"CLAUDE.md": MEMORY, "trip.py": OLD})
    rewrite = repo.commit({"trip.py": NEW})
    repo.commit({"trip.py": "import weather\n" + NEW})
    assert [(f.rule, f.level, f.commit) for f in findings(repo)] == [
        ("rewritten", "suspect", rewrite)
    ]


def test_layout_comments_and_a_move_are_no_rewrite(repo):
    tidied = OLD.replace('"', "'").replace("    return", "    # Ferries first.\n\n    return")
    assert (
        after_change(repo, MEMORY, {"trip.py": OLD}, {"trip.py": None, "a/trip.py": tidied}, None)
        == []
    )


def test_a_line_written_after_the_rewrite_is_not_doubted(repo):
    after_change(repo, MEMORY, {"trip.py": OLD}, {"trip.py": NEW})
    repo.commit({"CLAUDE.md": "`pick_route()` takes the cheapest way, whatever kind it is."})
    assert summary(repo, None) == []


def test_a_rewrite_of_what_the_sentence_does_not_speak_of(repo):
    memory = "`pick_route()` is safe to call from any thread at any hour."
    assert after_change(repo, memory, {"trip.py": OLD}, {"trip.py": NEW}, None) == []


def test_a_body_that_went_into_a_helper_is_no_rewrite(repo):
    split = "def pick_route(routes, day):\n    return _best(routes, day)\n\n\n"
    split += OLD.replace("pick_route", "_best")
    assert after_change(repo, MEMORY, {"trip.py": OLD}, {"trip.py": split}, None) == []
