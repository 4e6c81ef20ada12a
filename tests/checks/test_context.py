from memvet.checks.context import context_text, corrected, get_context
from memvet.memories.retrieval import Query
from support.memories import TODAY, catalog_of, stored

HERE = Query(paths=("src/a.py",))


def context_of(repo, query=HERE, **options):
    with catalog_of(repo) as catalog:
        return get_context(catalog, query, TODAY, **options)


def test_a_contradicted_statement_never_comes_bare(repo):
    body = "First.\nHeat is set in `src/oven.py`.\nLast."
    repo.commit({"src/oven.py": "HEAT = 220\n"} | stored("a", body, title="Mind `src/oven.py`"))
    repo.commit({"src/oven.py": None, "src/stove.py": "HEAT = 220\n"})
    lines = context_of(repo).entries[0].text.splitlines()
    assert [line for line in lines if not line.startswith("[memvet")] == body.splitlines()
    assert [n for n, line in enumerate(lines) if "src/stove.py" in line] == [0, 3]
    titles = context_text(context_of(repo, budget=300))
    assert "First." not in titles and "src/stove.py" in titles


def test_the_best_come_in_full_and_the_rest_as_titles_within_the_budget(repo):
    files = [stored(f"m{n:02}", "word " * 300, paths="src", weight=-n) for n in range(25)]
    repo.commit({path: text for file in files for path, text in file.items()})
    first, second = (context_of(repo, page=page) for page in (1, 2))
    assert [entry.text is not None for entry in first.entries] == [True] * 4 + [False] * 16
    assert len(context_text(first)) <= 8000 and "Page 1 of 2" in context_text(first)
    assert [entry.memory.id for entry in second.entries] == [f"m{n}" for n in range(20, 25)]
    assert context_of(repo, skip={"m00"}).entries[0].memory.id == "m01"


def test_no_route_reaches_a_withheld_hidden_or_retired_body(repo):
    away = {"body": "Secret.", "paths": "lib"}
    repo.commit(
        stored("start", paths="src", relations="[next, risky, thread, old]")
        | stored("next", paths="lib", relations="[{depends_on: last}, start]")
        | stored("last", paths="lib")
        | stored("risky", "Secret.", paths="src", trust="low", severity="high", relations="behind")
        | stored("behind", **away)
        | stored("thread", **away, type="thread")
        | stored("old", **away, status="archived")
    )
    context = context_of(repo, expand=9)
    assert [(entry.memory.id, entry.via) for entry in context.entries] == [
        ("start", None),
        ("next", "related of start"),
        ("last", "depends_on of next"),
    ]
    assert context.withheld == 1 and len(context_of(repo, expand=1).entries) == 2
    assert "Secret" not in context_text(context_of(repo, Query("risky")))
    with catalog_of(repo) as catalog:
        assert corrected(catalog, catalog.find("risky"), TODAY).text is None
