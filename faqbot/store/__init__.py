"""Everything that is kept in SQL. SQLite and PostgreSQL run the same code."""

from faqbot.store.database import StoreError
from faqbot.store.store import Store, open_store

__all__ = ["Store", "StoreError", "open_store"]
