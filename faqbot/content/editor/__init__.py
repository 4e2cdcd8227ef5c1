"""Changes a bot's intents files.

`Editor` takes a `Snapshot` of the files, which checks the edit. `IntentsFile` finds its place in
one file, and `Rewriter` writes it there in the author's layout.
"""

from faqbot.content.editor.editor import Editor
from faqbot.content.revisions import Change, ChangedMeanwhile, undo

__all__ = ["Change", "ChangedMeanwhile", "Editor", "undo"]
