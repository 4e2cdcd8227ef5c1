from faqbot.store.long_numbers import hide_numbers as masked

__all__ = ["masked"]
