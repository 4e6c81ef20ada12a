from support.outlines import described


def test_definitions():
    source = """
    LIMIT: int = 3
    width, height = 1, 2
    type Pair[K] = tuple[K, K]
    Mode = Literal["fast", "slow"]
    try:
        import tomllib
    except ImportError:
        def load(text): ...
    class Glaze(enum.StrEnum):
        MATTE = "matte"
        _ignore_ = []
    @dataclass
    class Kiln(Base, Generic[T], metaclass=Meta):
        size: int
        def __init__(self, a, /, b: int = 2, *rest, c=None, **more):
            def inner(): ...
            self.heat = 0
            if a:
                self.door, self.lid = a
            log(self.unset, level=1)  # self.remark = 1
            self.size == 2
        @classmethod
        async def open(cls, name): ...
    """
    assert described("a.py", source) == [
        "value LIMIT = 3",
        "value width",
        "value height",
        "type Pair = tuple[K, K]",
        'value Mode = Literal["fast", "slow"]',
        'variant Mode.fast = "fast"',
        'variant Mode.slow = "slow"',
        "function load(text)",
        "enum Glaze < StrEnum",
        'variant Glaze.MATTE = "matte"',
        "field Glaze._ignore_ = []",
        "class Kiln < Base, Generic",
        "field Kiln.size",
        "function Kiln.__init__(a, b=2, *rest, c=None, *more)",
        "field Kiln.heat = 0",
        "field Kiln.door",
        "field Kiln.lid",
        "function Kiln.open(name)",
    ]
