import pytest

from support.checking import findings


def enum(name, size):
    return {"shop.ts": f"export enum {name} {{ {', '.join(f'V{n}' for n in range(size))} }}\n"}


def after_growth(repo, memory, name, size):
    repo.commit({"CLAUDE.md": memory, **enum(name, size)})
    repo.commit(enum(name, size + 1))
    return [(f.level, f.subject, f.replacement) for f in findings(repo)]


@pytest.mark.parametrize(
    "phrase, name, size, level, now",
    [
        ("five order states", "OrderState", 5, "contradiction", "six order states"),
        ("4 `Finish` variants", "Finish", 4, "contradiction", "5 `Finish` variants"),
        ("Six currencies", "Currency", 6, "contradiction", "Seven currencies"),
        ("Six sample currencies", "Currency", 6, "suspect", "Seven sample currencies"),
        ("three modes", "Mode", 3, "suspect", "four modes"),
        ("10 countries", "Country", 12, "suspect", "13 countries"),
    ],
)
def test_a_count_that_changed(repo, phrase, name, size, level, now):
    assert after_growth(repo, f"The shop knows: {phrase}.", name, size) == [(level, phrase, now)]


@pytest.mark.parametrize(
    "memory",
    [
        "We ship to 12+ countries.",
        "We ship to about 12 countries.",
        "The first 12 countries are free.",
        "We ship to 13 countries.",
        "We ship to 2 countries.",
        "`Country` has 12 tests.",
    ],
)
def test_bounds_parts_and_other_things_are_left_alone(repo, memory):
    assert after_growth(repo, memory, "Country", 12) == []


def test_a_count_of_fields(repo):
    source = "package shop\ntype Kiln struct {\n  size, fuel, heat int\n}\n"
    repo.commit({"CLAUDE.md": "`Kiln` has three fields.", "kiln.go": source})
    broke = repo.commit({"kiln.go": source.replace("fuel, ", "")})
    assert [(f.rule, f.replacement, f.commit) for f in findings(repo)] == [
        ("changed-count", "two fields", broke)
    ]
