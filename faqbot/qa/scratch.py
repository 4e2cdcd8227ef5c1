from faqbot.qa.indexing import temporary_index as indexed

__all__ = ["indexed"]
