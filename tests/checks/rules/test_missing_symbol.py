import pytest

from support.checking import after_change, findings, summary

BODIES = {
    "py": "def NAME(items, rate):\n    return sum(i.price * rate for i in items) + 12\n",
    "ts": "export function NAME(items: Item[], rate: number) { return items.size * rate + 12; }\n",
    "go": "package m\nfunc NAME(items []int, rate int) int { return len(items)*rate + 12 }\n",
    "rs": "pub fn NAME(items: &[u32], rate: u32) -> u32 { items.len() * rate + 12 }\n",
    "rb": "def NAME(items, rate)\n  items.sum { |i| i.price * rate } + 12\nend\n",
    "java": "class A { int NAME(int[] items, int rate) { return items.length * rate + 12; } }\n",
    "kt": "fun NAME(items: List<Int>, rate: Int): Int { return items.size * rate + 12 }\n",
    "cs": "class A { int NAME(int[] items, int rate) { return items.Length * rate + 12; } }\n",
    "c": "int NAME(int items, int rate) { return items * rate + 12; }\n",
    "cpp": "int NAME(std::vector<int> items, int rate) { return items.size() * rate + 12; }\n",
    "php": "<?php\nfunction NAME($items, $rate) { return count($items) * $rate + 12; }\n",
    "swift": "func NAME(items: [Int], rate: Int) -> Int { return items.count * rate + 12 }\n",
    "sh": "NAME() {\n  local total=$(( $1 * $2 + 12 ))\n  echo $total\n}\n",
}


def source(name, suffix="py"):
    return {f"src/money.{suffix}": BODIES[suffix].replace("NAME", name)}


@pytest.mark.parametrize("suffix", BODIES)
def test_a_rename_is_proven_in_every_language(repo, suffix):
    found = after_change(
        repo, "Call `totalPrice()`.", source("totalPrice", suffix), source("grossPrice", suffix)
    )
    assert found == [("missing-symbol", "totalPrice", "grossPrice")]
    assert findings(repo)[0].fixable


def test_two_renames_lead_to_the_present_name(repo):
    after_change(repo, "Call `first_name()`.", source("first_name"), source("second_name"))
    repo.commit(source("third_name"))
    assert summary(repo) == [("missing-symbol", "first_name", "third_name")]


def test_a_removal_quotes_the_last_definition(repo):
    before = repo.commit({"CLAUDE.md": "Call `total_price()`.", **source("total_price")})
    repo.commit({"src/money.py": "# total_price is gone\n"})
    (finding,) = findings(repo)
    assert finding.replacement is None
    assert (finding.evidence.text, finding.evidence.commit) == (
        "def total_price(items, rate):",
        before,
    )


def test_imports_and_calls_in_a_fenced_block_count(repo):
    memory = "```python\nfrom money import total_price\nmine = total_price(cart, 2)\n```\n"
    found = after_change(repo, memory, source("total_price"), source("gross_price"))
    assert found == [("missing-symbol", "total_price", "gross_price")] * 2


@pytest.mark.parametrize(
    "memory",
    [
        "Call `library.total_price()`.",
        "Call `never_defined()`.",
        "Open `localhost/<total_price>`, or `--sum <total_price>`.",
        "Use `gross_price()`, not `total_price()`.",
        "`total_price()` rounded the sum twice.",
        "Call `total_price()`.\n\nUpdate: `total_price` was removed.",
        "```python\n# Bad\ntotal_price(cart)\n```",
        "```python\ndef total_price(cart): ...\n```",
    ],
)
def test_no_false_alarm(repo, memory):
    assert after_change(repo, memory, source("total_price"), source("gross_price")) == []


def test_a_name_that_a_library_now_supplies_holds(repo):
    after = {"src/money.py": "from prices import total_price\nprint(total_price([], 1))\n"}
    assert after_change(repo, "Call `total_price()`.", source("total_price"), after, None) == []


def test_a_name_touching_japanese_is_found(repo):
    found = after_change(
        repo, "合計はtotal_price()で求めます。", source("total_price"), source("net_price")
    )
    assert found == [("missing-symbol", "total_price", "net_price")]


def test_a_split_whose_body_and_name_part_ways_is_not_fixable(repo):
    after = source("all_sums")
    after["src/money.py"] += "def total_price_within(box):\n    return box.query()\n"
    after_change(repo, "Call `total_price()`.", source("total_price"), after)
    assert [finding.fixable for finding in findings(repo, "contradiction")] == [False]


@pytest.mark.parametrize(
    ("path", "text", "after"),
    [
        ("A.kt", "class A : B() { override fun tearDown() { close() } }\n", {}),
        ("external/kit/a.c", "int tearDown(void) { return 1; }\n", {}),
        ("parts.ts", "export const tearDown = 1;\n", {"tearDown.vue": "<p></p>\n"}),
    ],
)
def test_a_name_whose_home_is_elsewhere(repo, path, text, after):
    after_change(repo, "Call `tearDown()`.", {path: text}, {path: "", **after})
    assert summary(repo) == []


def test_a_rename_that_changed_the_parameters_is_not_fixable(repo):
    after = {
        path: text.replace("rate):", "rate, day):") for path, text in source("net_sum").items()
    }
    after_change(repo, "Call `total_sum()`.", source("total_sum"), after)
    assert [(f.replacement, f.fixable) for f in findings(repo)] == [("net_sum", False)]


def test_a_deleted_module_is_not_taken_for_a_field_of_its_name(repo):
    before = {"till_roll.py": "A = 1\n", "shop.py": "class Shop:\n    till_roll = 1\n"}
    found = after_change(repo, "See `till_roll`.", before, dict.fromkeys(before))
    assert "missing-symbol" not in [rule for rule, _, _ in found]


def test_a_function_that_a_sample_defines_is_not_an_old_field(repo):
    memory = "```csharp\npublic void RingBell(int times) { }\n```"
    before = {"A.cs": "class A { public string RingBell { get; set; } }\n"}
    assert after_change(repo, memory, before, {"A.cs": "class A { }\n"}, None) == []


@pytest.mark.parametrize("memory", ["Fill in **TillCode**.", "Logs go to `~/logs/<TillCode>`."])
def test_a_label_or_a_blank_is_not_an_old_field(repo, memory):
    before = {"a.go": "package a\ntype A struct {\n\tTillCode string\n}\n"}
    assert after_change(repo, memory, before, {"a.go": "package a\n"}, None) == []


def test_a_later_table_that_maps_the_name_to_another(repo):
    after_change(repo, "Notes.", source("total_sum"), {"src/money.py": ""})
    table = "| Classic | Modern |\n|---|---|\n| `total_sum()` | %s |"
    repo.commit({"CLAUDE.md": table % "`add_up()`"})
    assert summary(repo, None) == []
    repo.commit({"CLAUDE.md": table % "`src/money.py`"})
    assert [subject for _, subject, _ in summary(repo)] == ["total_sum"]


@pytest.mark.parametrize(
    ("memory", "found"),
    [
        ("```sh\nmake shop.test.total_price\n```", False),
        ("```sh\nmake money.total_price\n```", False),
        ("```go\nsum := total_price(cart, 2)\n```", False),
        ("```py\nsum = total_price(cart, 2)\n```", True),
        ("```\nsum = total_price(cart, 2)\n```", True),
    ],
)
def test_a_block_is_held_only_to_definitions_in_its_own_language(repo, memory, found):
    method = "class Cart:\n    def total_price(self, rate):\n        return rate\n"
    gone = after_change(repo, memory, {"money.py": method}, {"money.py": "x = 1\n"}, None)
    assert bool(gone) == found


@pytest.mark.parametrize(
    ("line", "level"),
    [("from money import total_price", "contradiction"), ("total_price(cart, 2)", "suspect")],
)
def test_a_sample_that_only_uses_a_removed_name_is_a_suspect(repo, line, level):
    after_change(repo, f"```py\n{line}\n```", source("total_price"), {"src/money.py": "x = 1\n"})
    assert [finding.level for finding in findings(repo)] == [level]


def test_what_a_name_did_in_the_past_is_no_claim(repo):
    memory = "`total_price()` used `reload()`, which lost the cart."
    assert after_change(repo, memory, source("total_price"), {"src/money.py": ""}, None) == []


def test_a_model_that_lives_on_as_a_table_is_a_suspect(repo):
    before = {"TideMark.py": "class TideMark: ...\n"}
    after = {"TideMark.py": None, "db.py": "tide_marks = table()\n"}
    found = after_change(repo, "A reader can keep a `TideMark`.", before, after, "suspect")
    assert found == [("missing-symbol", "TideMark", None)]


def test_a_sample_is_not_mended_with_a_name_from_another_package(repo):
    after = {"src/money.py": None, "lib/money.py": BODIES["py"].replace("NAME", "gross_price")}
    after_change(repo, "```py\ntotal_price(cart, 2)\n```", source("total_price"), after)
    assert [(f.replacement, f.fixable) for f in findings(repo)] == [("gross_price", False)]


@pytest.mark.parametrize(
    ("memory", "name"),
    [
        ("Call `destroy()` after each test.", "destroy"),
        ("If a library offers `total_price`, prefer it.", "total_price"),
    ],
)
def test_a_common_word_or_a_supposed_name_with_no_successor_is_a_suspect(repo, memory, name):
    found = after_change(repo, memory, source(name, "java"), {"src/money.java": ""}, "suspect")
    assert found == [("missing-symbol", name, None)]


def test_a_file_that_only_stopped_being_committed_still_defines_its_names(repo):
    after = {"src/money.py": None, ".gitignore": "src/money.py\n"}
    assert after_change(repo, "Call `total_price()`.", source("total_price"), after, None) == []


def test_a_name_that_may_have_gone_into_a_library_is_a_suspect(repo):
    after = {"src/money.ts": 'export * from "@shop/till";\n'}
    found = after_change(repo, "Call `totalPrice()`.", source("totalPrice", "ts"), after, "suspect")
    assert found == [("missing-symbol", "totalPrice", None)]


def test_a_name_that_only_a_build_s_output_had_is_a_suspect(repo):
    before = {"dist/money.ts": BODIES["ts"].replace("NAME", "totalPrice")}
    found = after_change(repo, "Call `totalPrice()`.", before, {"dist/money.ts": None}, "suspect")
    assert found == [("missing-symbol", "totalPrice", None)]


def test_a_rename_to_a_name_that_others_have_is_not_fixable(repo):
    after = source("gross_price") | {"src/tax.py": "def gross_price(): ...\n"}
    repo.commit({"CLAUDE.md": "Call `total_price()`.", **source("total_price")})
    repo.commit(after)
    assert [(f.replacement, f.fixable) for f in findings(repo)] == [("gross_price", False)]


@pytest.mark.parametrize(
    "memory",
    [
        "## Naming conventions\n\n- Sums: `totalPrice`",
        "Use verb prefixed names: `totalPrice`.",
        "Give it a receiver: `func (c *Cart) totalPrice(rate int) int`.",
    ],
)
def test_a_name_that_shows_how_to_name_is_no_contradiction(repo, memory):
    assert after_change(repo, memory, source("totalPrice", "go"), {"src/money.go": None}) == []


def test_a_field_with_no_owner_is_a_contradiction_only_close_by(repo):
    memory = "Report the `total_score`."
    repo.commit({"CLAUDE.md": memory, "judge/CLAUDE.md": "It keeps a `total_score`."})
    repo.commit({"judge/a.rs": "pub struct Verdict {\n    pub total_score: u32,\n}\n"})
    repo.commit({"CLAUDE.md": memory + "\n", "judge/a.rs": "pub struct Verdict {}\n"})
    assert {f.file: f.level for f in findings(repo)}["judge/CLAUDE.md"] == "contradiction"
    assert [f.file for f in findings(repo, "contradiction")] == ["judge/CLAUDE.md"]


def test_a_placeholder_that_happened_to_be_defined_is_a_suspect(repo):
    found = after_change(
        repo, "Write `#{format_name}`.", source("format_name"), {"src/money.py": ""}
    )
    assert found == []


@pytest.mark.parametrize(
    "memory",
    [
        '```json\n{"types": ["TotalPrice"]}\n```',
        "## Example\n\n```python\n# not cached\nTotalPrice(items, rate)\n```",
    ],
)
def test_a_renamed_name_in_sample_data_or_an_example_is_a_suspect(repo, memory):
    found = after_change(repo, memory, source("TotalPrice"), source("GrossPrice"), "suspect")
    assert found == [("missing-symbol", "TotalPrice", "GrossPrice")]


def test_a_name_that_ends_longer_ones_may_be_short_for_them(repo):
    before = {"a.ts": "export type FormValues = { a: 1 };\n"}
    after = {"a.ts": None, "b.ts": "export const x: LoginFormValues = load();\n"}
    found = after_change(repo, "Each schema has its `FormValues`.", before, after, "suspect")
    assert found == [("missing-symbol", "FormValues", None)]
