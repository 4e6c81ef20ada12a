import pytest

from support.checking import after_change, findings

RULE = "changed-signature"


def python(parameters, above=""):
    return {"shop/kiln.py": f"{above}def fire_kiln({parameters}):\n    return 1\n"}


BEFORE = python("cone, retries=1")


@pytest.mark.parametrize(
    "memory",
    [
        "Call `fire_kiln(6, retries=3)`.",
        "Call `kiln.fire_kiln(..., retries=3)`.",
        "Pass `retries=3` to `fire_kiln()`.",
        "Raise the `retries` parameter of `fire_kiln`.",
        '```python\nfire_kiln(\n    pick("a, b"),  # hot (very\n    retries=3,\n)\n```',
        "```python\ndef fire_kiln(cone: dict[str, int], retries: int = 1): ...\n```",
    ],
)
def test_a_renamed_keyword(repo, memory):
    assert after_change(repo, memory, BEFORE, python("cone, attempts=1")) == [
        (RULE, "retries", "attempts")
    ]


@pytest.mark.parametrize(
    "after",
    [
        python("cone, hold=0, retries=1"),
        python("cone, **options"),
        python("cone, attempts=1", above='@renamed("retries", "attempts")\n'),
        {**python("cone"), "shop/gas.py": "def fire_kiln(cone, retries): ...\n"},
    ],
)
def test_a_call_that_may_still_be_taken_is_no_contradiction(repo, after):
    assert after_change(repo, "Call `fire_kiln(6, retries=3)`.", BEFORE, after) == []


def test_a_call_that_never_fitted_is_left_alone(repo):
    assert after_change(repo, "Call `fire_kiln(6, heat=3)`.", BEFORE, python("cone"), None) == []


def test_a_librarys_namesake_is_left_alone(repo):
    before, after = ({"a.py": f"def get({p}): ...\n"} for p in ("url, timeout", "url"))
    memory = "Use `requests.get(url, timeout=3)` or `get(a, b)`."
    assert after_change(repo, memory, before, after, level=None) == []


def test_the_commit_is_found_across_a_move(repo):
    filler = "".join(f"def helper_{n}(): ...\n" for n in range(20))
    repo.commit({"CLAUDE.md": "Call `fire_kiln(6, retries=3)`.", **python("cone, retries", filler)})
    moved = "def fire_kiln(cone, retries):\n    return 1\n"
    repo.commit({"shop/kiln.py": filler, "shop/firing.py": moved})
    broke = repo.commit({"shop/firing.py": moved.replace(", retries", "")})
    repo.commit({"shop/firing.py": moved.replace(", retries", ", hold=0")})
    assert [(f.subject, f.commit) for f in findings(repo, "contradiction")] == [("retries", broke)]


@pytest.mark.parametrize(
    "path, source, memory",
    [
        ("a.py", "class Kiln:\n    def __init__(self, size, fuel): ...\n", "`Kiln(1, fuel=2)`"),
        ("a.py", "@dataclass\nclass Kiln:\n    size: int\n    fuel: str\n", "`Kiln(1, fuel=2)`"),
        ("a.rb", "class Kiln\n def initialize(size, fuel:); end\nend\n", "`Kiln.new(1, fuel: 2)`"),
    ],
)
def test_a_constructor(repo, path, source, memory):
    before, after = {path: source}, {path: source.replace("fuel", "power")}
    assert (RULE, "fuel", "power") in after_change(repo, f"Make a {memory}.", before, after)


def go(parameters):
    return {"kiln.go": f"package shop\n\nfunc FireKiln({parameters}) {{}}\n"}


@pytest.mark.parametrize(
    "memory, after, expected",
    [
        ("FireKiln(cone, hold)", "cone int", [("contradiction", "hold")]),
        ("FireKiln(cone, hold)", "cone, hold, fuel int", [("contradiction", "FireKiln")]),
        ("FireKiln(6, 2)", "cone, hold, fuel int", [("suspect", "FireKiln")]),
        ("FireKiln(cone, ...)", "cone, hold, fuel int", []),
        ("FireKiln(cone, hold)", "cone, wait int", []),
        ("func FireKiln(cone int, hold int)", "cone, wait int", [("suspect", "hold")]),
    ],
)
def test_arguments_by_position(repo, memory, after, expected):
    repo.commit({"CLAUDE.md": f"Call `{memory}`.", **go("cone, hold int")})
    repo.commit(go(after))
    assert [(f.level, f.subject) for f in findings(repo)] == expected


def test_any_overload_will_do(repo):
    def java(*lists):
        methods = "".join(f"void fireUp({parameters}) {{}}\n" for parameters in lists)
        return {"Kiln.java": f"class Kiln {{\n{methods}}}\n"}

    before, after = java("int a, int b"), java("int a", "int a, int b")
    assert after_change(repo, "Call `Kiln.fireUp(a, b)`.", before, after, level=None) == []


def test_a_sample_that_leaves_out_a_new_parameter_is_a_suspect(repo):
    before, after = (
        {"a.py": f"def open_gate({p}): ...\n"} for p in ("key, lane", "key, lane, fee")
    )
    memory = "```python\nopen_gate(key, lane)\n```"
    assert after_change(repo, memory, before, after) == []
    assert [finding.level for finding in findings(repo)] == ["suspect"]
