"""Files to bytes, and bytes to text.

Only Unicode is read. A file does not say which older code page it is in, and no guess is safe: the
byte for Italian "è" is also the one for Czech "č".
"""

from json import detect_encoding
from pathlib import Path

from faqbot.content import limits
from faqbot.errors import FaqbotError

MAX_FILE_MB = 50
_LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"  # those of `str.splitlines`


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_MB << 20:
            raise FaqbotError(f"is over {MAX_FILE_MB} MB. Split it into smaller files.", path)
        return path.read_bytes()
    except OSError as error:
        raise FaqbotError(f"cannot be read ({error.strerror}). Check the path.", path) from None


def decode(data: bytes, file: Path) -> str:
    """UTF-8 or UTF-16, without the byte-order mark."""
    try:
        text = data.decode(detect_encoding(data))
    except UnicodeDecodeError as error:
        readable = error.object[: error.start].decode(error.encoding)
        message = (
            "is not text in UTF-8, and other encodings can be misread. In Excel, save it as "
            '"CSV UTF-8" or xlsx; in Notepad or Word, use Save As and choose the encoding UTF-8.'
        )
        raise FaqbotError(message, file, readable.count("\n") + 1) from None
    limits.LINES.check(sum(map(text.count, _LINE_ENDS)) - text.count("\r\n"), file)
    return text


def encode_like(text: str, earlier: bytes) -> bytes:
    """`text` in the encoding of the file that it replaces."""
    return text.encode(detect_encoding(earlier))


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)
