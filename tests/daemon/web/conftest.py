import pytest

from support.daemons import publish, write_server_settings
from support.repos import Repo
from support.web import NOTES, drift, open_web


@pytest.fixture
def web(repo, monkeypatch):
    """The page of a checkout in which the memories Billing and Mail are false."""
    drift(repo)
    monkeypatch.chdir(repo.path)
    with open_web() as opened:
        opened.audit()
        yield opened


@pytest.fixture
def team(repo, tmp_path):
    """A server behind a proxy, with `repo` as "shop", and "vault", whose Billing is Payroll."""
    vault = Repo.create(tmp_path / "vault")
    drift(repo)
    drift(vault, NOTES.replace("Billing", "Payroll"))
    remotes = {
        "shop": publish(repo, tmp_path / "shop.git"),
        "vault": publish(vault, tmp_path / "vault.git"),
    }
    config = write_server_settings(tmp_path, remotes, public_url="https://memvet.test")
    with open_web(config) as opened:
        opened.audit()
        yield opened
