"""Everything that is kept in SQL. SQLite and PostgreSQL run the same code."""

from faqbot.store.database import StoreError
from faqbot.store.store import Store, has_store, open_store

__all__ = ["Store", "StoreError", "has_store", "open_store"]
