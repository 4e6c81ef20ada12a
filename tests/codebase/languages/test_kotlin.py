from support.outlines import described


def test_definitions():
    source = """
    const val LIMIT = 3
    typealias Cone = Int
    data class Kiln(val size: Int = 1, fuel: String) : Oven(), Hot {
        var heat: Int = 0
        fun fire(cone: Int = 6, vararg notes: String) {
            val local = 1
        }
        companion object {
            val EMPTY = 0
        }
    }
    enum class Glaze { MATTE, GLOSS }
    object Shop
    fun String.stamp(depth: Int) {}
    """
    assert described("a.kt", source) == [
        "value LIMIT = 3",
        "type Cone = Int",
        "class Kiln < Oven, Hot",
        "field Kiln.size = 1",
        "field Kiln.heat = 0",
        "function Kiln.fire(cone=6, *notes)",
        "field Kiln.EMPTY = 0",
        "enum Glaze",
        "variant Glaze.MATTE",
        "variant Glaze.GLOSS",
        "class Shop",
        "function String.stamp(depth)",
    ]
