from support.outlines import described


def test_definitions():
    source = """
    #[derive(Debug)]
    pub struct Kiln<T> { size: T }
    enum Glaze { Matte { depth: u8 }, Gloss(u8), Bare = 1 }
    trait Hot: Send { type Fuel; fn heat(&self, mut by: u8); }
    impl<T> oven::Door<u8> for Kiln<T> {
        const WIDE: bool = true;
        fn open(self: Box<Self>, slowly: bool) { fn inner() {} }
    }
    mod back { static LIMIT: u8 = 3; type Pair = (u8, u8); }
    macro_rules! fire { () => {} }
    lazy_static! { static ref SHELVES: u8 = 1; }
    """
    assert described("a.rs", source) == [
        "class Kiln < Door",
        "field Kiln.size",
        "enum Glaze",
        "variant Glaze.Matte",
        "field Glaze.Matte.depth",
        "variant Glaze.Gloss",
        "variant Glaze.Bare = 1",
        "class Hot < Send",
        "type Hot.Fuel",
        "function Hot.heat(by)",
        "field Kiln.WIDE = true",
        "function Kiln.open(slowly)",
        "module back",
        "value back.LIMIT = 3",
        "type back.Pair = (u8, u8)",
        "value fire",
        "value SHELVES",
    ]
