"""What the author wrote: intents, built-in texts and the list of documents.

`loading` has each file read into entries, by `from_json` or `from_sheet`. Then `fields` checks each
entry, `languages` tells its language, and `linking` relates it to the others.
"""

from faqbot.content.loading import load_content
from faqbot.content.model import Button, Content, Finding, Intent

__all__ = ["Button", "Content", "Finding", "Intent", "load_content"]
