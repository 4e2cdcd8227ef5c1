"""What a language's folder states. Word lists are written as people write, between spaces."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from faqbot.settings.language import LanguageSettings

# Takes a token and the protected words, at which it stops when it uncovers one.
Stemmer = Callable[[str, frozenset[str]], str]


@dataclass(frozen=True)
class Signs:
    """How to tell a language from the others in one script."""

    script: str
    words: str = ""  # common words
    spelling: str = ""  # a pattern found in its words, and seldom in those of its neighbours
    tendency: str = ""  # a pattern that only hints at it: one word that fits decides nothing


@dataclass(frozen=True)
class Language:
    code: str
    signs: tuple[Signs, ...] = ()
    names: str = ""  # what an author may write in place of the code
    locales: str = ""  # as Meta names them
    right_to_left: bool = False

    # Any that is missing is taken from English.
    texts: Mapping[str, str] = field(default_factory=dict)
    chat_labels: Mapping[str, str] = field(default_factory=dict)
    words_for_bot: str = ""  # a welcome text should hold one of these

    # Normalising, in this order, one space-separated word at a time.
    prepare: Callable[[str], str] | None = None
    folds: Mapping[str, str] = field(default_factory=dict)  # letter: replacement
    rewrites: tuple[tuple[str, str], ...] = ()  # pattern, replacement
    spellings: Mapping[str, str] = field(default_factory=dict)  # token: the tokens it stands for

    standard_words: Mapping[str, str] = field(default_factory=dict)  # a dialect's word: the usual

    stop_words: str = ""
    negations: str = ""
    affirmations: str = ""
    # Patterns over a clause's tokens, joined by spaces.
    negated_verb: str = ""  # a token that holds its negation; the group is the rest
    false_negations: str = ""  # where one of `negations` means something else
    asking_negations: str = ""  # "I can't…", "aren't you…": the asker wants what is negated
    opposite_prefixes: str = ""  # "un" of "unlock"
    opposite_particles: str = ""  # "on/off": after the same word, they say the opposite
    question_words: str = ""
    number_words: str = ""
    framing_words: str = ""  # they frame a question, and its answer seldom repeats them
    linking_words: str = ""  # prepositions and auxiliaries, which rewordings change freely
    stemmer: Callable[[LanguageSettings], Stemmer | None] = lambda settings: None

    greetings: str = ""  # phrases that may stand before a question, between commas
    joiners: str = ""  # words that may stand between two questions; "x-" is written onto the next

    abbreviations: str = ""  # a dot after these ends no sentence

    # Typing errors.
    keyboard: tuple[str, ...] = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
    misspellings: tuple[tuple[str, str], ...] = ()  # pattern, replacement


def base_code(language: str) -> str:
    """`pt` for `pt-BR` and `PT_br`."""
    return language.replace("_", "-").partition("-")[0].strip().lower()
