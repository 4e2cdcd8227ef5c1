"""Run by Alembic, inside the transaction that `faqbot.store.schema` holds."""

from alembic import context

from faqbot.store.schema import version

context.configure(connection=context.config.attributes["connection"], version_table=version.name)
context.run_migrations()
