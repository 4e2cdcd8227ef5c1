"""What the author wrote: intents, built-in texts and the list of documents."""

from faqbot.content.loading import load_content
from faqbot.content.model import Button, Content, Finding, Intent

__all__ = ["Button", "Content", "Finding", "Intent", "load_content"]
