from support.outlines import described


def test_definitions():
    source = """
    <?php
    define('SHELVES', 2);
    class Kiln extends Oven implements Hot {
        use Vents;
        const LIMIT = 3;
        private int $heat = 0;
        function __construct(private int $size, $fuel = 'gas', ...$notes) { $local = 1; }
    }
    enum Glaze: string { case Matte = 'matte'; }
    function fire() {}
    """
    assert described("a.php", source) == [
        "value SHELVES = 2",
        "class Kiln < Oven, Hot, Vents",
        "field Kiln.LIMIT = 3",
        "field Kiln.heat = 0",
        "function Kiln.__construct(size, fuel='gas', *notes)",
        "field Kiln.size",
        "enum Glaze",
        "variant Glaze.Matte = 'matte'",
        "function fire()",
    ]
