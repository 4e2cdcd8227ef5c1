"""Answers from a bot's documents: retrieve, read, and quote or decline."""

from faqbot.documents.loader import load_document_qa
from faqbot.documents.qa import DocumentQA
from faqbot.documents.quotes import Quote

__all__ = ["DocumentQA", "Quote", "load_document_qa"]
