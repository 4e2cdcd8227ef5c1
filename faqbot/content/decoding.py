"""Files to bytes, and bytes to text."""

from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from faqbot.errors import FaqbotError

MAX_FILE_MB = 50
# Unicode and Excel's code pages, each with a handicap. A short file fits many code pages equally
# well: given a free choice, Italian passes for Polish and "€5" for Serbian.
_HANDICAPS = {
    "utf_8": -100,
    "utf_16": -100,
    "cp1252": 0,
    "cp1256": 0.0005,
    "cp1251": 0.25,
    "cp1253": 0.26,
    "cp932": 0.27,
}


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_MB << 20:
            raise FaqbotError(f"is over {MAX_FILE_MB} MB. Split it into smaller files.", path)
        return path.read_bytes()
    except OSError as error:
        raise FaqbotError(f"cannot be read ({error.strerror}). Check the path.", path) from None


def decode(data: bytes, file: Path) -> CharsetMatch:
    """`str()` of the result is the text, without its byte-order mark."""
    matches = from_bytes(
        data, cp_isolation=[*_HANDICAPS], threshold=10, chunk_size=4096, preemptive_behaviour=False
    )
    if not matches:
        raise FaqbotError(
            'is not text in a known encoding. Save it as UTF-8 (in Excel: "CSV UTF-8").', file
        )
    return min(matches, key=lambda m: m.chaos + min(_HANDICAPS[e] for e in m.could_be_from_charset))


def read_text(path: Path) -> str:
    return str(decode(read_bytes(path), path))
