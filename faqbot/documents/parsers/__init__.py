"""One parser for each kind of file. They run in the process that builds the index."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from faqbot.content import limits
from faqbot.content.watchdog import watched
from faqbot.documents.schema import Document
from faqbot.errors import FaqbotError

READERS = {
    ".md": "markdown:read_markdown",
    ".markdown": "markdown:read_markdown",
    ".txt": "plain:read_plain",
    ".text": "plain:read_plain",
    ".html": "html:read_html",
    ".htm": "html:read_html",
    ".xhtml": "html:read_html",
    ".pdf": "pdf:read_pdf",
    ".docx": "docx:read_word",
}
_WORD = re.compile(r"\S{100,}")
_PAGES = {".md", ".markdown", ".html", ".htm", ".xhtml"}
_ASSETS = {".css", ".gif", ".ico", ".jpeg", ".jpg", ".js", ".png", ".svg", ".webp", ".woff2"}


def without_assets(files: Sequence[Path]) -> list[Path]:
    """Pages bring along files that nobody expects to be read. Without one, a picture is a scan."""
    has_pages = any(file.suffix.lower() in _PAGES for file in files)
    return [file for file in files if not (has_pages and file.suffix.lower() in _ASSETS)]


def read_document(file: Path) -> Document:
    reader = READERS.get(file.suffix.lower())
    if reader is None:
        raise FaqbotError("is not Markdown, text, HTML, PDF or DOCX. Save it as one.", file)
    return watched(partial(_parsed, resolve_name(f"{__name__}.{reader}")), file)


def _parsed(parse: Callable[[Path], Document], file: Path) -> Document:
    try:
        document = parse(file)
    except (FaqbotError, ImportError, MemoryError):
        raise
    except Exception as error:  # a parser may make anything of a damaged file
        message = f"cannot be read ({type(error).__name__}: {error}). Save it again."
        raise FaqbotError(message, file) from None
    texts = [block.text for block in document.blocks]
    limits.PARAGRAPHS.check(len(texts), file)
    limits.CHARACTERS.check(sum(map(len, texts)), file)
    words = (
        word for text in texts if len(text) > limits.WORD.most for word in _WORD.finditer(text)
    )
    limits.WORD.check(max((word.end() - word.start() for word in words), default=0), file)
    return document
