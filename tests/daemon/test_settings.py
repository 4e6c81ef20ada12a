import re
from pathlib import Path

import pytest

from memvet.codebase.errors import MemvetError
from memvet.daemon.settings import settings_for

SHOP = '[[repositories]]\nurl = "https://git.example.invalid/acme/shop.git"\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "server.toml").write_bytes(text.encode())
        return settings_for(str(tmp_path / "server.toml"))

    return load


def test_an_address_is_all_that_a_server_needs(load):
    settings = load(SHOP)
    assert (settings.host, settings.state) == ("127.0.0.1", Path("/var/lib/memvet"))
    assert [(each.name, each.branch) for each in settings.repositories] == [("shop", None)]


def test_a_byte_order_mark_and_crlf_change_nothing(load):
    assert load("\ufeff" + SHOP.replace("\n", "\r\n")).repositories == load(SHOP).repositories


def test_paths_are_relative_to_the_file(load, tmp_path):
    settings = load('state = "data"\n[[repositories]]\nurl = "git/shop/.git"\n')
    assert settings.state == tmp_path / "data"
    assert settings.repositories[0].url == str(tmp_path / "git/shop/.git")
    assert settings.repositories[0].name == "shop"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "lists no repository"),
        ("port = ", "not valid TOML"),
        ("prot = 1\n" + SHOP, "unknown setting `prot`"),
        (SHOP + "port = 1", "`port` belongs at the top"),
        ("version = 2\n" + SHOP, "version"),
        ("port = 70000\n" + SHOP, "port: .*65535"),
        (SHOP + 'schedule = "often"', "repositories #1 schedule: 'often' is not a schedule"),
        (SHOP + 'name = "../x"', "set `name`"),
        (SHOP + 'branch = "a:b"', "branch"),
        (SHOP + SHOP.replace("shop", "Shop"), "2 repositories are called 'shop'"),
        ('redis = "redis://127.0.0.1"\n' + SHOP, "needs `database`"),
        ('host = "0.0.0.0"\n' + SHOP, "needs `public-url`"),
        ('public-url = "https://example.invalid/memvet"\n' + SHOP, "a scheme and a host alone"),
        ("#" * (2 << 20), "limit of 1 MiB"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_is_named_with_its_file(load, text, cause):
    with pytest.raises(MemvetError, match=rf"server\.toml.*{cause}"):
        load(text)


@pytest.mark.parametrize(
    "text",
    [
        'database = "mysql://me:hunter2@db/memvet"\n' + SHOP,
        'webhook = "chat.example.invalid/hunter2"\n' + SHOP,
        'webhook = "https://me:[hunter2]@chat.example.invalid/"\n' + SHOP,
        *(
            f'[[repositories]]\nurl = "{url}"'
            for url in (
                "https://me:hunter2/x@git.example.invalid/shop",
                "https://me:hunter2#x@git.example.invalid/shop",
                "https://me:[hunter2]@git.example.invalid/shop",
                "https://git.example.invalid/shop?key=hunter2",
                "ssh://me:hunter2@git.example.invalid/shop",
                "me:hunter2@git.example.invalid/shop",
            )
        ),
    ],
)
def test_a_refusal_never_repeats_a_credential(load, text):
    with pytest.raises(MemvetError) as refusal:
        load(text)
    assert "hunter2" not in str(refusal.value)


def test_the_manual_shows_settings_that_load(load):
    manual = (Path(__file__).parents[2] / "docs" / "server.md").read_text()
    examples = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        assert load(example if "[[repositories]]" in example else example + SHOP).repositories
