"""What the author wrote: intents, built-in texts and the list of documents.

`loader` has each file read into entries, by a reader in `formats`. Then `fields` checks each entry,
`languages` detects its language, and `cross_references` relates it to the others.
"""

from faqbot.content.loader import load_content
from faqbot.content.schema import Button, Content, Finding, Intent

__all__ = ["Button", "Content", "Finding", "Intent", "load_content"]
