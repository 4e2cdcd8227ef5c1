"""Files to bytes, and bytes to text."""

from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from faqbot.errors import FaqbotError

MAX_FILE_MB = 50
# Unicode, and what Excel writes in Western Europe, the Americas and the Arab world. With more
# code pages to choose from, a short Italian file passes for Polish or Vietnamese.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1256"]


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_MB << 20:
            raise FaqbotError(f"is over {MAX_FILE_MB} MB. Split it into smaller files.", path)
        return path.read_bytes()
    except OSError as error:
        raise FaqbotError(f"cannot be read ({error.strerror}). Check the path.", path) from None


def decode(data: bytes, file: Path) -> CharsetMatch:
    """`str()` of the result is the text, without its byte-order mark."""
    match = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise FaqbotError(
            'is not text in a known encoding. Save it as UTF-8 (in Excel: "CSV UTF-8").', file
        )
    return match


def read_text(path: Path) -> str:
    return str(decode(read_bytes(path), path))
