"""Where sentences start and end, in the text as it was written."""

import regex

_CLOSERS = r"""["'”’»›)\]」』）]*"""
_BOUNDARY = regex.compile(
    rf"""
      (?: https?:// | www\. ) [!-~]* [A-Za-z0-9/=] (*SKIP)(*FAIL)
    | (?: [?!؟۔።፧፨፠。？！।॥։។။] | ፡፡ | (?<= [ሀ-ፚ] \ ? ) :: | :: (?! [A-Za-z0-9] ) )
      [?!؟።.]* {_CLOSERS}
    | (?P<dots> [.…]++ ) {_CLOSERS} (?: (?= [\s\p{{Cf}}] | $ ) | (?<= [ሀ-ፚ]{{3}} \. ) (?= [ሀ-ፚ] ) )
    | [.…]++ (*SKIP)(*FAIL)
    | [\n\r\u2028\u2029]
    """,
    regex.VERBOSE,
)
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\p{N}./]*")
_INITIALS = regex.compile(r"\p{Lu}|\p{Arabic}|(?:\p{L}{1,2}[./])+\p{L}{1,2}")
_LIST_NUMBER = regex.compile(r"\s*\d{1,3}(?:\.\d{1,3})*")
_VISIBLE = regex.compile(r"[^\s\p{Cf}](?:.*[^\s\p{Cf}])?", regex.DOTALL)
_LONGEST_ABBREVIATION = 16


def sentence_spans(text: str, abbreviations: frozenset[str]) -> list[tuple[int, int]]:
    cuts = [0]
    for boundary in _BOUNDARY.finditer(text):
        if boundary["dots"] != "." or _dot_ends(text, cuts[-1], boundary.start(), abbreviations):
            cuts.append(boundary.end())
    pieces = (_VISIBLE.search(text, a, b) for a, b in zip(cuts, [*cuts[1:], None], strict=True))
    return [piece.span() for piece in pieces if piece]


def _dot_ends(text: str, start: int, dot: int, abbreviations: frozenset[str]) -> bool:
    near = max(start, dot - _LONGEST_ABBREVIATION)
    if near == start and _LIST_NUMBER.fullmatch(text, start, dot):
        return False
    last = _LAST_WORD.match(text, near, dot)
    word = last[0] if last else ""
    return word.casefold() not in abbreviations and not _INITIALS.fullmatch(word)
