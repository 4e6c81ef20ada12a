from support.outlines import described


def test_definitions():
    source = """
    namespace Shop.Back;
    public partial class Kiln<T> : Oven<T>, IHot {
        const int Limit = 3;
        public int Heat { get; set; } = 0;
        event Handler Cooled;
        Kiln(int size) {}
        void Fire(int cone = 6, params string[] notes) { var local = 1; }
    #if GLAZES
        enum Glaze { Matte = 1, Gloss }
    #endif
        record Load(int Pots);
        interface IDoor { void Open(); }
    }
    """
    assert described("A.cs", source) == [
        "module Shop.Back",
        "class Shop.Back.Kiln < Oven, IHot",
        "field Shop.Back.Kiln.Limit = 3",
        "field Shop.Back.Kiln.Heat = 0",
        "field Shop.Back.Kiln.Cooled",
        "function Shop.Back.Kiln.Kiln(size)",
        "function Shop.Back.Kiln.Fire(cone=6, *notes)",
        "enum Shop.Back.Kiln.Glaze",
        "variant Shop.Back.Kiln.Glaze.Matte = 1",
        "variant Shop.Back.Kiln.Glaze.Gloss",
        "class Shop.Back.Kiln.Load",
        "field Shop.Back.Kiln.Load.Pots",
        "class Shop.Back.Kiln.IDoor",
        "function Shop.Back.Kiln.IDoor.Open()",
    ]
