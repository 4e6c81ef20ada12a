from support.outlines import described


def test_definitions():
    source = """
    let width = 1, height = 2
    typealias Cone = Int
    class Kiln: Oven, Hot {
        var heat: Int = 0
        init(size: Int) {}
        func fire(_ pot: Pot, to cone: Int = 6, notes: String...) { let local = 1 }
    }
    enum Glaze: String {
        case matte = "m", gloss
    }
    extension Kiln { func vent() {} }
    protocol Door {
        var wide: Bool { get }
        func open()
    }
    """
    assert described("a.swift", source) == [
        "value width = 1",
        "value height = 2",
        "type Cone = Int",
        "class Kiln < Oven, Hot",
        "field Kiln.heat = 0",
        "function Kiln.init(size)",
        "function Kiln.fire(pot, to=6, *notes)",
        "enum Glaze < String",
        'variant Glaze.matte = "m"',
        "variant Glaze.gloss",
        "function Kiln.vent()",
        "class Door",
        "field Door.wide",
        "function Door.open()",
    ]
