"""A real PostgreSQL on loopback, started once for the tests that ask for it."""

import glob
import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager

import pytest

from .programs import need

_databases = itertools.count(1)


@pytest.fixture(scope="session")
def postgres_server():
    with running_postgres() as server:
        yield server


@contextmanager
def running_postgres():
    """Gives its URL, without a database."""
    folders = sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)
    initdb, postgres = need("initdb", *folders), need("postgres", *folders)
    # Not under pytest's folder, which only its owner may enter.
    folder = tempfile.mkdtemp(prefix="memvet-postgres-")
    as_owner = {"cwd": folder, "text": True} | _unprivileged(folder)
    create = [initdb, "-D", "data", "-U", "memvet", "-A", "trust", "-E", "UTF8", "--no-locale"]
    subprocess.run([*create, "--no-sync"], check=True, capture_output=True, **as_owner)
    port = _free_port()
    command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, **as_owner) as server:
        try:
            log = list(itertools.takewhile(lambda line: "ready to" not in line, server.stderr))
            assert server.poll() is None, "".join(log)
            # Left open and unread, the pipe would fill and stop the server.
            server.stderr.close()
            yield f"postgresql://memvet@127.0.0.1:{port}"
        finally:
            server.send_signal(signal.SIGQUIT)
            server.wait()
            shutil.rmtree(folder)


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database. Emptying one is several times quicker than making one."""
    import psycopg

    url = f"{postgres_server}/postgres"
    others = "backend_type = 'client backend' AND pid <> pg_backend_pid() AND datname = 'postgres'"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return url


def new_database(server):
    import psycopg

    name = f"test_{next(_databases)}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server}/{name}"


def _unprivileged(folder):
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
