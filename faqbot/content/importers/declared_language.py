"""The language that another tool declares, which is English wherever nobody changed it."""

from collections import Counter

from faqbot.content.entries import Source
from faqbot.content.languages import language_code
from faqbot.text import detect_language


def real_language(declared: str, patterns: list[str], source: Source) -> str:
    """`declared`, unless many patterns clearly say otherwise."""
    code = language_code(declared, source.file, None)
    sample = patterns[:: len(patterns) // 100 + 1] if code else []
    votes = Counter(filter(None, map(detect_language, sample)))
    for language, count in votes.most_common(1):
        if count >= max(3, len(sample) / 2) and count > 5 * votes[code]:
            message = (
                f'the language is given as "{declared}", but the phrases read as "{language}". '
                'If that is wrong, change "language" in the new file.'
            )
            source.warn("not-carried", message)
            return language
    return code
