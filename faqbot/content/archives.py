"""Zip files, opened only if they unpack to a bearable size."""

import io
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from faqbot.content.text_files import read_bytes
from faqbot.errors import FaqbotError

MAX_UNPACKED_MB = 200


def open_zip(path: Path, what: str) -> ZipFile:
    try:
        archive = ZipFile(io.BytesIO(read_bytes(path)))
    except BadZipFile:
        message = f"is not {what}, or has a password. Save it again, without one."
        raise FaqbotError(message, path) from None
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MB << 20:
        raise FaqbotError(f"unpacks to more than {MAX_UNPACKED_MB} MB. Split it.", path)
    return archive
