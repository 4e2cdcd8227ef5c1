"""Brings a database's tables up to date, once, however many processes start together."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from faqbot.errors import FaqbotError
from faqbot.store.database import Database
from faqbot.store.tables import REVISION, metadata

version = Table("faqbot_version", MetaData(), Column("version_num", String(32), primary_key=True))


def ensure_schema(database: Database) -> None:
    with database.read() as connection:
        if _revision(connection) == REVISION:
            return
    with database.changing_schema() as connection:
        found = _revision(connection)
        if found is None:
            _create(connection)
        elif found > REVISION:
            raise FaqbotError(
                f"a newer faqbot made this database (schema {found}, and this one knows "
                f"{REVISION}). Upgrade faqbot.",
                database.name,
            )
        elif found < REVISION:
            migrate(connection)


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    command.upgrade(config, "head")


def _create(connection: Connection) -> None:
    """What the migrations would make, without the time and memory that importing Alembic takes."""
    if taken := sorted(metadata.tables.keys() & inspect(connection).get_table_names()):
        raise FaqbotError(
            f'another program keeps a table "{taken[0]}" in this database. '
            "Give faqbot a database of its own.",
            "DATABASE_URL",
        )
    metadata.create_all(connection, checkfirst=False)
    version.create(connection)
    connection.execute(version.insert().values(version_num=REVISION))


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(version.name):
        return None
    return connection.scalar(select(version))
