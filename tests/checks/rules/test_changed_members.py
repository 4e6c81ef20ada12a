import pytest

from support.checking import after_change, findings, summary

RULE = "changed-members"


def rust(*variants):
    return {"src/kiln.rs": "pub enum Glaze {\n" + "".join(f"    {v},\n" for v in variants) + "}\n"}


BEFORE = rust("Matte", "Gloss", "Satin")
GROWN = rust("Matte", "Gloss", "Satin", "Crackle")


@pytest.mark.parametrize(
    "memory, subject",
    [
        ("`Glaze` (matte/gloss/satin) sets the finish.", "satin"),
        ("A pot is matte, satin or gloss when done.", "satin"),
        ("Finishes: `matte` (dull, dry), `satin` and `gloss`.", "satin"),
        ("Pass `matte | satin | gloss`.", "satin"),
        ("Each `Glaze`:\n\n- **matte**: dull\n- **satin**: soft\n- **gloss**: shiny", "satin"),
        ("| Finish | Look |\n|-|-|\n| `matte` | a |\n| `satin` | b |\n| `gloss` | c |", "satin"),
        ("```rust\nenum Glaze {\n    Matte,\n    Satin, // soft\n}\n```", "Satin"),
    ],
)
def test_a_listed_variant_that_is_gone(repo, memory, subject):
    assert after_change(repo, memory, BEFORE, rust("Matte", "Gloss")) == [(RULE, subject, None)]


@pytest.mark.parametrize(
    "path, source",
    [
        ("a.py", 'class Finish(Enum):\n    A = "matte"\n    B = "gloss"\n    C = "satin"\n'),
        ("a.ts", 'type Finish = "matte" | "gloss" | "satin";\n'),
        ("a.rb", "class Pot\n  enum :finish, %i[matte gloss satin]\nend\n"),
        (
            "a.go",
            'package a\ntype Finish string\nconst (\nA Finish = "matte"\nB Finish = "gloss"\n'
            'C Finish = "satin"\n)\n',
        ),
    ],
)
def test_variants_go_by_their_values(repo, path, source):
    before, after = {path: source}, {path: source.replace("satin", "silk")}
    found = after_change(repo, "Finishes: matte, satin, gloss.", before, after)
    assert found == [(RULE, "satin", None)]


def test_a_variant_that_is_still_accepted_under_its_old_name(repo):
    after = rust("Matte", "Gloss", '#[serde(alias = "satin")] Silk')
    assert after_change(repo, "`Glaze` is matte, satin or gloss.", BEFORE, after) == []


def test_part_of_an_enum_that_is_not_named_is_only_a_suspect(repo):
    after = rust("Matte", "Gloss", "Crackle")
    memory = "We sell matte, satin and gloss paper."
    assert after_change(repo, memory, GROWN, after, "suspect") == [(RULE, "satin", None)]


def python(fields, above="", base=""):
    body = "".join(f"    {name}: int\n" for name in fields.split())
    return {"kiln.py": f"{above}class Kiln({base}):\n{body}"}


def test_a_listed_field_that_is_gone(repo):
    memory = "A `Kiln` has size, fuel and heat."
    found = after_change(repo, memory, python("size fuel heat door"), python("size heat door"))
    assert found == [(RULE, "fuel", None)]


def test_a_field_that_moved_to_a_base_class(repo):
    after = python("size heat", above="class Oven:\n    fuel: int\n", base="Oven")
    memory = "A `Kiln` has size, fuel and heat."
    assert after_change(repo, memory, python("size fuel heat"), after, level=None) == []


@pytest.mark.parametrize(
    "memory, expected",
    [
        (
            "Three glazes (matte, gloss, satin).",
            [("contradiction", "Three glazes", "Four glazes")],
        ),
        ("It is one of `matte`, `gloss` or `satin`.", [("contradiction", "satin", None)]),
        ("`Glaze`: matte, gloss, satin.", [("suspect", "satin", None)]),
        ("`Glaze`: e.g. matte, gloss, satin.", []),
        ("`Glaze`: matte, gloss, satin, etc.", []),
        ("Two `Glaze` variants (matte, gloss) are cheap.", []),
    ],
)
def test_a_list_that_the_enum_outgrew(repo, memory, expected):
    repo.commit({"CLAUDE.md": memory, **BEFORE})
    repo.commit(GROWN)
    assert [(f.level, f.subject, f.replacement) for f in findings(repo)] == expected


def test_a_list_that_says_it_is_whole_and_never_was(repo):
    repo.commit({"CLAUDE.md": "A `Glaze` is either `matte` or `gloss`.", **BEFORE})
    assert (summary(repo), summary(repo, "suspect")) == ([], [(RULE, "gloss", None)])


@pytest.mark.parametrize(("place", "count"), [("tabs.ts", 1), ("scopes.ts", 0)])
def test_a_list_said_to_be_in_one_file_is_not_held_to_a_type_in_another(repo, place, count):
    memory = f"There are 4 scopes (`cleanup`, `agent`, `notes`, `chat`) in `{place}`."
    tabs = 'type Tab = "cleanup" | "agent" | "notes" | "chat"'
    before, after = {"tabs.ts": tabs, "scopes.ts": ""}, {"tabs.ts": f'{tabs} | "speech"'}
    assert len(after_change(repo, memory, before, after, None)) == count


def test_a_count_of_something_else_that_has_the_same_names_is_a_suspect(repo):
    found = after_change(repo, "Three papers: matte, gloss, satin.", BEFORE, GROWN, "suspect")
    assert found == [(RULE, "Three papers", "Four papers")]


def test_the_last_word_of_a_phrase_is_not_surely_a_member(repo):
    memory = "`Glaze` gives a soft satin, matte, gloss."
    assert after_change(repo, memory, BEFORE, rust("Matte", "Gloss")) == []


def test_a_type_outside_the_memory_s_folder_may_be_a_namesake(repo):
    repo.commit({"proto/CLAUDE.md": "`Glaze` (matte/gloss/satin) sets the finish.", **BEFORE})
    repo.commit(rust("Matte", "Gloss"))
    assert summary(repo, "suspect") == [(RULE, "satin", None)]
