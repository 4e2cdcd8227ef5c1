"""Snowball's stemmers, through PyStemmer."""

import threading

import Stemmer as pystemmer

from faqbot.text.language import Stemmer


def snowball(code: str) -> Stemmer | None:
    """The stemmer for an ISO 639 code, if Snowball has one."""
    try:
        stemmer = pystemmer.Stemmer({"nb": "no", "nn": "no"}.get(code, code), 0)
    except (KeyError, ValueError):
        return None
    one_at_a_time = threading.Lock()  # a Snowball stemmer keeps state while it works

    def stem(token: str, protected: frozenset[str]) -> str:
        with one_at_a_time:
            return stemmer.stemWord(token)

    return stem
