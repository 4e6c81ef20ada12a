from support.outlines import described


def test_definitions():
    source = """
    LIMIT=3
    export SHOP="back room"
    fire() { local cone=6; }
    if true; then function vent { :; }; fi
    HEAT=1 run
    """
    assert described("a.sh", source) == [
        "value LIMIT = 3",
        'value SHOP = "back room"',
        "function fire(*@)",
        "function vent(*@)",
    ]
