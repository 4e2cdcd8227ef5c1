"""One parser for each kind of file. They run in the process that builds the index."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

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
    return resolve_name(f"{__name__}.{reader}")(file)
