import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, select

from faqbot.errors import FaqbotError
from faqbot.store import Store, StoreError, open_store, tables
from faqbot.store.migrate import migrate, version
from faqbot.store.store import connect
from tests.store.test_queue import arrival, sizes


@pytest.fixture(autouse=True)
def no_outer_database(monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)


def test_the_migrations_make_the_tables_as_they_are_now(url):
    database = connect(url)
    with database.changing_schema() as connection:
        migrate(connection)
        options = {"version_table": version.name, "compare_server_default": True}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, tables.metadata) == []
        assert connection.scalar(select(version)) == tables.REVISION
    database.close()


def test_stores_that_start_together_make_one_schema_and_one_secret(url):
    def secret(_):
        store = Store(connect(url))
        try:
            return store.secret_key()
        finally:
            store.close()

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(secret, range(6)))) == 1


def test_a_sqlite_writer_waits_for_another_but_not_for_ever(tmp_path, monkeypatch):
    ours, theirs = open_store(tmp_path), open_store(tmp_path)
    with theirs.database.write(), monkeypatch.context() as patch:
        patch.setattr("faqbot.store.database.WAIT_SECONDS", 0.05)
        with pytest.raises(StoreError, match="locked"):
            ours.secret_key()
    with ThreadPoolExecutor() as pool:
        with theirs.database.write():
            waiting = pool.submit(ours.secret_key)
            assert not wait([waiting], 0.2).done
        assert waiting.result() == theirs.secret_key()
    with ours.database.read() as connection:
        assert connection.exec_driver_sql("PRAGMA busy_timeout").scalar() == 10_000


def test_a_newer_schema_is_refused(store, url):
    with store.database.write() as connection:
        connection.execute(version.update().values(version_num="9999"))
    with pytest.raises(FaqbotError, match="Upgrade faqbot"):
        Store(store.database)


def test_another_programs_tables_are_left_alone(url):
    database = connect(url)
    with database.write() as connection:
        connection.exec_driver_sql("CREATE TABLE history (year integer)")
    with pytest.raises(FaqbotError, match="database of its own"):
        Store(database)
    database.close()


def test_opening_imports_neither_alembic_nor_the_other_databases_driver(tmp_path):
    code = (
        "import sys; from faqbot.store import open_store; open_store(sys.argv[1]);"
        "print({'alembic', 'psycopg', 'sqlalchemy.dialects.postgresql'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path]).strip() == b"set()"


def test_each_bot_has_a_private_file_of_its_own(tmp_path):
    folder = tmp_path / "a bot? 100%"
    folder.mkdir()
    (folder / "shop.json").touch()
    for bot, name in ((folder, "faqbot.sqlite3"), (folder / "shop.json", "shop.json.sqlite3")):
        open_store(bot).close()
        status = (folder / ".faqbot" / name).stat()
        assert status.st_size > 0 and status.st_mode & 0o077 == 0


def test_a_folder_that_cannot_hold_the_file_is_named_with_the_remedy(tmp_path):
    (tmp_path / ".faqbot").touch()
    with pytest.raises(FaqbotError, match=r"faqbot\.sqlite3: .*DATABASE_URL"):
        open_store(tmp_path)


def test_a_damaged_file_is_named_and_kept(tmp_path):
    file = tmp_path / ".faqbot" / "faqbot.sqlite3"
    file.parent.mkdir()
    file.write_text("not a database" * 100)
    with pytest.raises(FaqbotError, match=r"faqbot\.sqlite3: .*not a database"):
        open_store(tmp_path)
    assert file.read_text() == "not a database" * 100


@pytest.mark.parametrize(
    "address",
    ["hunter2", "mysql://a:hunter2@b/c", "sqlite://", "postgres://a:hunter2@/c?host={folder}"],
)
def test_a_wrong_address_is_refused_without_its_password(address, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", address.format(folder=tmp_path))
    with pytest.raises(FaqbotError) as refusal:
        open_store(tmp_path)
    assert "hunter2" not in str(refusal.value)


def test_git_ignores_the_database_of_a_bot_that_has_no_gitignore(tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    store = open_store(tmp_path)
    store.secret_key()
    store.close()
    status = subprocess.check_output(["git", "status", "--porcelain"], cwd=tmp_path)
    assert (status, any(tmp_path.glob(".faqbot/*.sqlite3"))) == (b"", True)


def test_sqlite_without_returning_stores_each_event_once(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3.dbapi2, "sqlite_version_info", (3, 31, 1))
    store, statements = open_store(tmp_path), []
    event.listen(store.database.engine, "before_cursor_execute", lambda *a: statements.append(a[2]))
    store.queue.probe()
    store.queue.receive([arrival("a"), arrival("b")])
    store.queue.receive([arrival("b"), arrival("c")])
    assert store.status().inbox == 3 and "RETURNING" not in "".join(statements)


def test_a_sqlite_that_is_too_old_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(FaqbotError, match=r"faqbot needs 3\.24"):
        open_store(tmp_path)


def test_the_health_probe_leaves_nothing(store):
    store.queue.probe()
    assert sizes(store) == {}
