"""The glyphs of a PDF page, gathered into runs of text in reading order.

PDFium's own order of right-to-left text is wrong in different ways for different producers, so
such text is ordered by where its glyphs stand.
"""

import math
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

import regex
from pypdfium2 import raw

from faqbot.documents.parsers.layout import raised, tidy

# In font sizes.
_CELL_GAP, _WORD_GAP, _LEAST_WORD_GAP, _SAME_LINE = 1.3, 0.2, 0.14, 0.55
_LEAST_RISE = 0.2
_BROKEN_WORD = "\x02"  # PDFium's sign for a hyphen that ends a line
_RIGHT_TO_LEFT = r"[\p{Bidi_Class=AL}\p{Bidi_Class=R}]"
_LEFT_TO_RIGHT = r"\p{Bidi_Class=L}"
_RTL_LETTER, _LTR_LETTER = regex.compile(_RIGHT_TO_LEFT), regex.compile(_LEFT_TO_RIGHT)
_LTR_RUN = regex.compile(
    rf"{_LEFT_TO_RIGHT}(?:[^{_RIGHT_TO_LEFT}،؛؟]*[{_LEFT_TO_RIGHT}0-9])?|\d+(?:[.,:/٫٬]\d+)*[⁰¹²³⁴-⁹]*",
    regex.V1,
)
_RTL_RUN = regex.compile(rf"{_RIGHT_TO_LEFT}(?:[^{_LEFT_TO_RIGHT}]*{_RIGHT_TO_LEFT})?")
# Which letter one belongs to cannot be told from its place. Arabic reads well without them.
_VOWEL_MARK = regex.compile(r"[\u064b-\u0652]")
# In a paragraph that was left set to left-to-right, full stop and bullet change places.
_SET_LEFT_TO_RIGHT = regex.compile(r'(?P<stop>[.!:]["”]?|)(?P<text>.+?) ?(?P<bullet>•?)')
_SHAPED = regex.compile(r"[\ufb00-\ufdff\ufe70-\ufefc]")
_BRACKETS = {"(": "()", ")": "()", "[": "[]", "]": "[]", "«": "«»", "»": "«»"}
_BRACKET = regex.compile(r"[()\[\]«»]")
_BOLD_FONT = regex.compile(rb"bold|black|heavy", regex.IGNORECASE)


class Run(NamedTuple):
    """Text on one baseline, with no wide gap or table rule inside it."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool


class _Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    number: int


def page_runs(page: Any) -> list[Run]:
    text_page = page.get_textpage()
    lines = list(_lines(text_page))
    rules = _Rules(page)
    rtl_page = _mostly_rtl("".join(glyph.text for line, _ in lines for glyph in line))
    return [run for line, size in lines for run in _runs(line, size, text_page, rules, rtl_page)]


def _lines(text_page: Any) -> Iterator[tuple[list[_Glyph], float]]:
    line: list[_Glyph] = []
    size = baseline = 0.0
    handle, x, y, box = text_page.raw, c_double(), c_double(), raw.FS_RECTF()
    for number in range(text_page.count_chars()):
        text = chr(min(raw.FPDFText_GetUnicode(handle, number), 0x10FFFF))
        floating = text.isspace() or _VOWEL_MARK.match(text)
        if "\ud800" <= text <= "\udfff" or (floating and not line):
            continue
        raw.FPDFText_GetCharOrigin(handle, number, x, y)
        raw.FPDFText_GetLooseCharBox(handle, number, box)
        if not floating and (not line or abs(y.value - baseline) > _SAME_LINE * size):
            if line:
                yield line, size
            line, size, baseline = [], _size(handle, number), y.value
        line.append(_Glyph(text, box.left, box.right, y.value, number))
    if line:
        yield line, size


def _size(handle: Any, number: int) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, number, matrix)
    return max(raw.FPDFText_GetFontSize(handle, number) * math.hypot(matrix.c, matrix.d), 1.0)


def _is_bold(handle: Any, number: int) -> bool:
    name = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(handle, number, name, len(name), None)
    return bool(_BOLD_FONT.search(name.value))


class _Rules:
    """The upright edges of what is drawn on a page: where table cells end."""

    def __init__(self, page: Any):
        boxes = [one.get_bounds() for one in page.get_objects([raw.FPDF_PAGEOBJ_PATH], 1)]
        thin = [box for box in boxes if box[3] - box[1] > 6 and box[2] - box[0] < 3]
        self._rules = sorted(((left + right) / 2, low, high) for left, low, right, high in thin)

    def between(self, left: float, right: float, height: float) -> bool:
        near = self._rules[bisect_left(self._rules, (left,)) : bisect_right(self._rules, (right,))]
        return any(low <= height <= high for _, low, high in near)


def _runs(
    line: list[_Glyph], size: float, text_page: Any, rules: _Rules, rtl_page: bool
) -> list[Run]:
    whole = "".join(glyph.text for glyph in line)
    has_rtl = bool(_RTL_LETTER.search(whole))
    rtl = (has_rtl and rtl_page) or _mostly_rtl(whole)
    ink = [glyph for glyph in line if not glyph.text.isspace()]
    spaces = [glyph for glyph in line if glyph.text.isspace()]
    spaced = {glyph.number + 1 for glyph in spaces}
    space_places = sorted((glyph.left + glyph.right) / 2 for glyph in spaces)
    if has_rtl:
        ink.sort(key=lambda glyph: glyph.left + glyph.right)
        _order_ligatures(ink)
    _raise_superscripts(ink, size, text_page.raw)
    groups = [([ink[0]], [ink[0].text])]
    before = ink[0]
    for glyph in ink[1:]:
        gap = max(glyph.left - before.right, before.left - glyph.right) / size
        if gap > _CELL_GAP or rules.between(before.right, glyph.left, glyph.baseline):
            groups.append(([], []))
        elif has_rtl:
            lowest = bisect_left(space_places, before.right - 1)
            holds_space = lowest < bisect_right(space_places, glyph.left + 1)
            if gap > (_LEAST_WORD_GAP if holds_space else _WORD_GAP):
                groups[-1][1].append(" ")
        elif glyph.number in spaced:
            groups[-1][1].append(" ")
        groups[-1][0].append(glyph)
        groups[-1][1].append(glyph.text)
        before = before if has_rtl and before.right > glyph.right else glyph
    runs = []
    for glyphs, letters in reversed(groups) if rtl else groups:
        text = _VOWEL_MARK.sub("", "".join(letters)).replace(_BROKEN_WORD, "-")
        text = _logical(text, rtl) if has_rtl else text
        samples = [glyphs[n].number for n in (0, len(glyphs) // 2, -1)]
        runs.append(
            Run(
                tidy(_SHAPED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)),
                min(glyph.left for glyph in glyphs),
                max(glyph.right for glyph in glyphs),
                median_low(glyph.baseline for glyph in glyphs),
                round(median_low(_size(text_page.raw, number) for number in samples), 1),
                all(_is_bold(text_page.raw, number) for number in samples),
            )
        )
    return [run for run in runs if run.text]


def _raise_superscripts(ink: list[_Glyph], size: float, handle: Any) -> None:
    """They are smaller and higher than the glyph that they follow closely."""
    base = ink[0]
    for n, (before, glyph) in enumerate(pairwise(list(ink)), start=1):
        if (
            glyph.baseline - base.baseline > _LEAST_RISE * size
            and abs(glyph.left - before.right) < _WORD_GAP * size
            and _size(handle, glyph.number) < _size(handle, base.number)
        ):
            ink[n] = glyph._replace(text=raised(glyph.text))
        else:
            base = glyph


def _order_ligatures(ink: list[_Glyph]) -> None:
    """Letters that share a glyph come in either order, but alef joins only a lam before it."""
    for n, (one, other) in enumerate(pairwise(list(ink))):
        if one.left == other.left and one.text == "ل" and other.text in "اأإآه":
            ink[n], ink[n + 1] = ink[n + 1], ink[n]


def _mostly_rtl(text: str) -> bool:
    return len(_RTL_LETTER.findall(text)) > len(_LTR_LETTER.findall(text))


def _logical(visual: str, rtl: bool) -> str:
    """From letters as they stand, left to right, to the order in which they are read."""
    if not rtl:
        return _RTL_RUN.sub(lambda run: _logical(run[0], rtl=True), visual)
    text = _LTR_RUN.sub(lambda run: run[0][::-1], visual)[::-1]
    if found := _SET_LEFT_TO_RIGHT.fullmatch(text):
        text = f"{found['bullet']} {found['text']}{found['stop'][::-1]}".lstrip()

    def by_its_spaces(bracket: Any) -> str:
        """Some producers mirror brackets, and some do not."""
        after = text[bracket.end() : bracket.end() + 1]
        return _BRACKETS[bracket[0]][not after.isalnum()]

    return _BRACKET.sub(by_its_spaces, text)
