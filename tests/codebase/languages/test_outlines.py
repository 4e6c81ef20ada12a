"""Reading a file by its layout must give what a parse of the whole gives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.codebase.languages import parse, table_of
from memvet.codebase.languages.outlines import (
    new_definitions,
    outer_words,
    outline,
    outline_of_name,
    outline_of_variants,
)
from memvet.codebase.languages.walk import Walk

HEADS = {"go": "package a\n", "php": "<?php\nnamespace Shop;\n", "cs": "namespace Shop;\n"}
STATEMENTS = {
    "py": [
        "from a import (\n    b,\n    inner,\n)\n",
        "@cached(\n    1,\n)\ndef fire(\n    cone=(1, 2),\n) -> dict[\n    str, int\n]:\n"
        "    inner = 1\n# at the margin\n    return 'é'\n",
        "class Kiln(Oven):\n    def open(self):\n        self.heat = 3\n\n"
        "    def shut(self): ...\n\n    size: int = 2\n",
        'def sample():\n    inner = """\ndef ghost():\n    pass\n"""\n    return inner\n',
        'SOURCE = """\ndef ghost():\n    pass\n\nclass Ghost:\n    pass\n"""\n',
        'ONE = """def ghost():\n    pass"""\n',
        "try:\n    FAST = 1\nexcept E:\n    FAST = 2\n",
        "class Cone(Enum):\n    LOW = 1\n    HIGH = 2\n",
        "def odd():\n    return [\n1,\n]\n",
    ],
    "rs": [
        "use a::{\n    b,\n    inner,\n};\n",
        "/// fn ghost() {\n#[inline]\npub fn fire<T>(cone: T) -> u8 {\n    let inner = 1;\n}\n",
        'fn sample() {\n    let inner = r#"\nfn ghost() {\n  x\n}\n"#;\n}\n',
        'fn brace() {\n    "{";\n}\n',
        "struct Kiln {\n    heat: u8,\n}\n",
        "impl Hot for Kiln {\n    fn open(&self) {\n        inner();\n    }\n}\n",
        "fn odd() {\n    one() }\n",
        "enum Cone {\n    Low,\n    High,\n}\n",
        "/*\nfn ghost() {\n    x\n}\n*/\n",
    ],
    "ts": [
        'import {\n  inner,\n} from "a";\n',
        "/**\n * run(() => {\n * });\n */\nexport function fire({\n  cone,\n}: P) {\n  inner;\n}\n",
        "class Kiln extends mix(A) {\n  constructor(a) {\n    this.heat = a;\n  }\n"
        "  open(): void {\n    inner();\n  }\n}\n",
        "const sample = async () => {\n  const inner = `\nfunction ghost() {\n}\n`;\n};\n",
        'type Cone =\n  | "low"\n  | "high";\n',
    ],
    "go": [
        "func (k *Kiln) Fire(\n\tcone int,\n) error {\n\tinner := `\nfunc Ghost() {\n}\n`\n}\n",
        "type Kiln struct {\n\tHeat int\n}\n",
        "const (\n\tLow Cone = iota\n\tHigh\n)\n",
        "func odd() {\n\tone()\nagain:\n\tgoto again\n}\n",
    ],
    "java": [
        "record Cone(int heat) {\n  static int LOW = 1;\n}\n",
        "class Kiln {\n  void fire(int a,\n      int b) throws E {\n    int inner;\n  }\n}\n",
    ],
    "cs": [
        "class Kiln(int heat)\n{\n    int Size;\n    void Fire()\n    {\n        int inner;\n"
        "#if X\n        A();\n#endif\n    }\n}\n",
        "enum Cone\n{\n    Low,\n    High,\n}\n",
    ],
    "php": ["#[A]\nclass Kiln\n{\n    function fire($a)\n    {\n        $inner = 1;\n    }\n}\n"],
    "kt": ["class Kiln(val heat: Int) {\n    fun fire() {\n        val inner = 1\n    }\n}\n"],
    "swift": ["extension Kiln: Hot {\n    func fire(a: Int) {\n        let inner = 1\n    }\n}\n"],
}


@st.composite
def sources(draw):
    suffix = draw(st.sampled_from(sorted(STATEMENTS)))
    statements = draw(st.lists(st.sampled_from(STATEMENTS[suffix]), min_size=1, max_size=6))
    source = HEADS.get(suffix, "") + draw(st.sampled_from(["", "\n"])).join(statements)
    return suffix, source.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))).encode()


def without_bases(definitions):
    return [definition._replace(bases=()) for definition in definitions]


@given(sources())
def test_every_way_of_reading_agrees_with_a_whole_parse(source):
    suffix, content = source
    path = f"a.{suffix}"
    whole = Walk(table_of(suffix)).over(parse(path, content))
    found = outline(path, content).definitions
    assert not whole.incomplete
    assert without_bases(found) == whole.definitions
    for name in {definition.name for definition in found}:
        own = tuple(d for d in found if d.name == name or name in d.owners)
        assert outline_of_name(path, content, name).definitions == own
        assert name.lower().encode() in outer_words(path, content)
    variants = tuple(definition for definition in found if definition.kind == "variant")
    assert outline_of_variants(path, content).definitions == variants


@given(sources(), st.data())
def test_new_definitions_are_those_that_the_earlier_version_lacks(source, data):
    suffix, content = source
    path = f"a.{suffix}"
    kept = data.draw(st.lists(st.sampled_from(STATEMENTS[suffix]), max_size=4))
    earlier = (HEADS.get(suffix, "") + "".join(kept)).encode()
    known = {definition.name for definition in outline(path, earlier).definitions}
    expected = [d for d in outline(path, content).definitions if d.name not in known]
    assert without_bases(new_definitions(path, content, earlier)) == without_bases(expected)


@pytest.mark.parametrize("suffix", STATEMENTS)
def test_bodies_and_imports_are_passed_over(suffix):
    content = (HEADS.get(suffix, "") + "".join(STATEMENTS[suffix])).encode()
    assert b"inner" in content
    assert b"inner" not in outer_words(f"a.{suffix}", content)


def test_a_syntax_error_in_a_body_does_not_put_the_definitions_in_doubt():
    found = outline("a.go", b"package a\n\nfunc Fire() {\n\tnew syntax ?? here\n}\n")
    assert ([d.name for d in found.definitions], found.incomplete) == (["Fire"], False)
