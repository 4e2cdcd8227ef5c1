"""Masks askers' e-mail addresses, their phone, card and account numbers, and a card's codes.

Every pattern here takes linear time, as every message goes through them.
"""

from faqbot.privacy.card_codes import mask_card_details, mask_named_codes, speaks_of_a_card
from faqbot.privacy.emails import mask_emails
from faqbot.privacy.numbers import DIGIT, mask_numbers

NUMBER, EMAIL = "[number]", "[email]"


def mask(text: str, number: str = NUMBER, email: str = EMAIL) -> str:
    """`text` without what names or charges a person. Text that was masked less well is mended."""
    text = mask_emails(text, email)
    if not DIGIT.search(text):
        return text
    text, had_card = mask_numbers(text, number)
    text = mask_named_codes(text, number)
    if had_card or ((number in text or "{number}" in text) and speaks_of_a_card(text)):
        text = mask_card_details(text, number)
    return text


def as_pattern(text: str) -> str:
    """Masked with slots, which leave a gap in a pattern and do not teach the word "number"."""
    text = text.replace(f"+{NUMBER}", NUMBER).replace(NUMBER, "{number}").replace(EMAIL, "{email}")
    return mask(text, "{phone}", "{email}")


def was_masked(pattern: str) -> bool:
    return any(slot in pattern for slot in ("{number}", "{phone}", "{email}"))
