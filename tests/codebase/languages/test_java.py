from support.outlines import described


def test_definitions():
    source = """
    class Kiln<T> extends Oven<T> implements Hot {
        static final int LIMIT = 3, SIZE = 2;
        Kiln(int size) {}
        void fire(int cone) { int local = 1; }
        void fire(final int cone, String... notes) {}
        enum Glaze { MATTE(1), GLOSS; void mix() {} }
        record Load(int pots) {}
        interface Door extends Part { void open(); }
    }
    """
    assert described("A.java", source) == [
        "class Kiln < Oven, Hot",
        "field Kiln.LIMIT = 3",
        "field Kiln.SIZE = 2",
        "function Kiln.Kiln(size)",
        "function Kiln.fire(cone)",
        "function Kiln.fire(cone, *notes)",
        "enum Kiln.Glaze",
        "variant Kiln.Glaze.MATTE",
        "variant Kiln.Glaze.GLOSS",
        "function Kiln.Glaze.mix()",
        "class Kiln.Load",
        "field Kiln.Load.pots",
        "class Kiln.Door < Part",
        "function Kiln.Door.open()",
    ]
