"""Zip files, opened only if they unpack to a bearable size."""

import io
import zlib
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from faqbot.content import limits
from faqbot.content.text_files import read_bytes
from faqbot.errors import FaqbotError

MAX_UNPACKED_MB = 200
_DIRECTORY_ENTRY = b"PK\x01\x02"
_CHUNK = 1 << 20


def open_zip(path: Path, what: str) -> ZipFile:
    data = read_bytes(path)
    limits.ZIPPED_FILES.check(data.count(_DIRECTORY_ENTRY), path)
    size = elements = 0
    try:
        archive = ZipFile(io.BytesIO(data))
        for name, chunk in _unpacked(archive):
            size += len(chunk)
            if size > MAX_UNPACKED_MB << 20:
                raise FaqbotError(f"unpacks to more than {MAX_UNPACKED_MB} MB. Split it.", path)
            if name.endswith(".xml"):
                elements += chunk.count(b"<") - chunk.count(b"</")
                limits.ZIPPED_ELEMENTS.check(elements, path)
    except (BadZipFile, EOFError, RuntimeError, zlib.error):
        message = f"is not {what}, or has a password. Save it again, without one."
        raise FaqbotError(message, path) from None
    return archive


def _unpacked(archive: ZipFile) -> Iterator[tuple[str, bytes]]:
    """What is really there: a file that is read whole is inflated past the size that it states."""
    for member in map(copy, archive.infolist()):
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile  # Python cannot unpack the others a chunk at a time
        member.file_size = (MAX_UNPACKED_MB << 20) + _CHUNK
        with archive.open(member) as stream:
            while chunk := stream.read(_CHUNK):
                yield member.filename, chunk
