from support.outlines import described


def test_c():
    source = """
    #define LIMIT 3
    #define TWICE(x) x * 2
    #ifdef KILNS
    typedef struct { int size, *heat; void (*done)(int); } Kiln;
    #endif
    enum glaze { MATTE = 1, GLOSS };
    static const char *names[] = {"a"};
    int *fire(int cone, char *note, ...);
    void vent(void) { int local; }
    """
    assert described("a.c", source) == [
        "value LIMIT = 3",
        "function TWICE(x)",
        "type Kiln",
        "field Kiln.size",
        "field Kiln.heat",
        "field Kiln.done",
        "enum glaze",
        "variant glaze.MATTE = 1",
        "variant glaze.GLOSS",
        'value names = {"a"}',
        "function fire(cone, note, *)",
        "function vent()",
    ]


def test_cpp():
    source = """
    namespace shop::back {
    template <class T> class Kiln : public Oven<T> {
      public:
        Kiln(int size = 1);
        int heat = 0;
        using Cone = int;
    };
    int Kiln<T>::fire(const Pot &pot) { return 0; }
    enum class Glaze { Matte };
    }
    """
    assert described("a.cpp", source) == [
        "module shop.back",
        "class shop.back.Kiln < Oven",
        "function shop.back.Kiln.Kiln(size=1)",
        "field shop.back.Kiln.heat = 0",
        "type shop.back.Kiln.Cone = int",
        "function shop.back.Kiln.fire(pot)",
        "enum shop.back.Glaze",
        "variant shop.back.Glaze.Matte",
    ]
