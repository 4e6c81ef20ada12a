from support.outlines import described


def test_definitions():
    source = """
    package shop

    type Glaze string

    const (
        Matte Glaze = "matte"
        Gloss       = Glaze("gloss")
        limit int   = 3
    )
    const (
        Low Cone = iota
        High
    )

    var width, height = 1, 2

    type Kiln[T any] struct {
        size, heat int
        *oven.Base
    }
    type Loader interface {
        Load(pot Pot) error
        io.Closer
    }

    func (k *Kiln[T]) Fire(cone, hold int, notes ...string) { local := 1 }
    """
    assert described("a.go", source) == [
        "type Glaze < string",
        'variant Glaze.Matte = "matte"',
        'variant Glaze.Gloss = Glaze("gloss")',
        "value limit = 3",
        "variant Cone.Low = iota",
        "variant Cone.High",
        "value width = 1",
        "value height = 2",
        "class Kiln < Base",
        "field Kiln.size",
        "field Kiln.heat",
        "class Loader < Closer",
        "function Loader.Load(pot)",
        "function Kiln.Fire(cone, hold, *notes)",
    ]
