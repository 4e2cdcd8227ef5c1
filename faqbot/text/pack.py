"""A language's tables put to work: normalise, tokenise, drop stop words, stem, split sentences."""

from collections.abc import Sequence

import regex

from faqbot.settings.language import LanguageSettings
from faqbot.text import characters
from faqbot.text.language import Language
from faqbot.text.memo import Memo
from faqbot.text.sentences import sentence_spans


class Pack:
    """Safe to share between threads."""

    def __init__(self, language: Language, settings: LanguageSettings):
        self.language = language
        self._folds = str.maketrans(dict(language.folds))
        self._rewrites = [(regex.compile(old), new) for old, new in language.rewrites]
        self._spellings = {
            self.normalise(typed): self.normalise(meant).split()
            for typed, meant in language.spellings.items()
        }
        self._standard = {self.normalise(w): usual for w, usual in language.standard_words.items()}
        self._abbreviations = frozenset(language.abbreviations.split())
        self._stem = language.stemmer(settings) if settings.stemming else None

        self.negations = self._word_set(language.negations)
        self.affirmations = self._word_set(language.affirmations)
        self.question_words = self._word_set(language.question_words)
        self.number_words = self._word_set(language.number_words)
        self.protected = self.negations | self.question_words | self.number_words
        self.stop_words = self._word_set(language.stop_words) - self.protected
        self._dropped = self.stop_words if settings.drop_stop_words else frozenset()
        self._known = self.protected.union(*(self._word_set(s.words) for s in language.signs))

        self._standard_of = Memo(lambda word: self._standard.get(self.normalise(word), word))
        self._tokens_of = Memo(self._word_tokens)
        self._terms_of = Memo(self._token_terms)

        self.greetings = {tuple(self.tokens(one)) for one in language.greetings.split(",")} - {()}

    def normalise(self, text: str) -> str:
        """For comparing, never for showing. Punctuation stays, and offsets do not."""
        text = characters.plain(text)
        if self.language.prepare:
            text = self.language.prepare(text)
        text = text.translate(self._folds)
        for pattern, replacement in self._rewrites:
            text = pattern.sub(replacement, text)
        return " ".join(text.split())

    def standardised(self, text: str) -> str:
        """With the standard language's words in place of a dialect's. The rest stays as typed."""
        if not self._standard:
            return text
        return characters.WORD.sub(lambda word: self._standard_of[word[0]], text)

    def tokens(self, text: str) -> list[str]:
        """Normalised words, numbers and emoji. Texts with equal tokens are typed the same."""
        tokens_of = self._tokens_of
        return [token for word in text.split() for token in tokens_of[word]]

    def terms(self, tokens: Sequence[str]) -> list[str]:
        """Stems without the stop words, unless stop words are all there is."""
        terms_of = self._terms_of
        return [term for token in tokens for term in terms_of[token]] or list(tokens)

    def sentences(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each sentence in `text`, without the space around it."""
        return sentence_spans(text, self._abbreviations)

    def _word_set(self, words: str) -> frozenset[str]:
        return frozenset(self.normalise(words).split())

    def _word_tokens(self, word: str) -> tuple[str, ...]:
        tokens: list[str] = []
        for typed in characters.split_tokens(self.normalise(word)):
            token = characters.unstretched(typed, self._known)
            tokens += self._spellings.get(token, (token,))
        return tuple(tokens)

    def _token_terms(self, token: str) -> tuple[str, ...]:
        if token in self._dropped:
            return ()
        if not token.isascii() and (pieces := characters.unspaced_terms(token)):
            return tuple(pieces)
        if self._stem is None or token in self.protected or token[0].isdigit():
            return (token,)
        return (self._stem(token, self.protected) or token,)
