"""A throw-away PostgreSQL server, and the fixture that runs a test on both databases."""

import atexit
import functools
import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

KINDS = ["sqlite", "postgres"]


def postgres_programs():
    on_path = shutil.which("initdb")
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = Path(on_path).resolve() if on_path else installed[-1] if installed else None
    return initdb and initdb.parent


class PostgresServer:
    """Listens only on a socket in its own folder."""

    def __init__(self, durable=False):
        self.folder = Path(tempfile.mkdtemp(prefix="faqbot-pg-", dir="/tmp"))
        self._user = "postgres" if os.geteuid() == 0 else None
        self._options = f"-k {self.folder} -c listen_addresses='' -c fsync={int(durable)}"
        self._numbers = itertools.count()
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        self.start()

    @property
    def pid(self):
        return int((self.folder / "data" / "postmaster.pid").read_text().split()[0])

    def start(self):
        self._run("pg_ctl", "start", "-t", "120", "-l", self.folder / "log", "-o", self._options)

    def stop(self):
        self._run("pg_ctl", "stop", "-t", "120", "-m", "immediate")

    def remove(self):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def new_database(self):
        name = f"faqbot{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgres://postgres@/{name}?host={self.folder}&port=5432"

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, "-D", self.folder / "data", *arguments]
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PG")}
        done = subprocess.run(
            command, user=self._user, cwd=self.folder, env=environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()


@functools.cache
def shared_postgres():
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed: there is no initdb")
    server = PostgresServer()
    atexit.register(server.remove)
    return server


def new_database(kind, folder):
    if kind == "postgres":
        return shared_postgres().new_database()
    return f"sqlite:///{folder}/faqbot.sqlite3"
