"""Run by Alembic, inside the transaction that `faqbot.store.migrate` holds."""

from alembic import context

from faqbot.store.migrate import version

context.configure(connection=context.config.attributes["connection"], version_table=version.name)
context.run_migrations()
