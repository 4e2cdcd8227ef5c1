"""The Ethiopic script: a letter is a consonant's row and a vowel's order."""

import unicodedata

FIRST, LAST = 0x1200, 0x1357
ORDERS = 7  # a row's eighth slot is irregular
A_ORDER, BARE_ORDER, O_ORDER = 3, 5, 6
CONSONANTS = {code: code - code % 8 + BARE_ORDER for code in range(FIRST, LAST)}


def is_letter(character: str) -> bool:
    return FIRST <= ord(character) <= LAST


def order_of(letter: str) -> int:
    return ord(letter) % 8


def in_order(letter: str, order: int) -> str:
    """The letter of the same row in another order, or `letter` where the row has none."""
    if not is_letter(letter):
        return letter
    other = chr(ord(letter) - order_of(letter) + order)
    return other if other.isalpha() else letter


def row_fold(source: str, target: str) -> dict[str, str]:
    return {in_order(source, order): in_order(target, order) for order in range(ORDERS)}


def numeral_value(numeral: str) -> int:
    """Ethiopic numerals have no zero and no place value: ፳፫፻፵፭ is 23 × 100 + 45."""
    total = hundreds = units = 0
    for value in (int(unicodedata.numeric(sign)) for sign in numeral):
        if value == 10_000:
            total, hundreds, units = ((total + hundreds + units) or 1) * value, 0, 0
        elif value == 100:
            hundreds, units = (units or 1) * value, 0
        else:
            units += value
    return total + hundreds + units
