"""A pattern or a query after synonyms, tokenising and stemming."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from faqbot.settings import Settings
from faqbot.text import Pack, pack_for
from faqbot.text.characters import unspaced_terms


class Phrase(NamedTuple):
    text: str  # with the author's synonyms, and standard words for a dialect's
    language: str
    tokens: list[str]
    terms: list[str]
    key: str  # equal for texts that are typed the same


class Parser:
    def __init__(self, settings: Settings):
        self._settings = settings
        self._packs: dict[str, tuple[Pack, _Synonyms]] = {}

    def pack(self, language: str) -> Pack:
        return self._for(language)[0]

    def parse(self, text: str, language: str) -> Phrase:
        pack, meant = self.pack(language), self.meant(text, language)
        tokens = pack.tokens(meant)
        return Phrase(meant, language, tokens, pack.terms(tokens), self.key(text, language))

    def meant(self, text: str, language: str) -> str:
        pack, synonyms = self._for(language)
        return pack.standardised(synonyms.applied(text) if self._settings.synonyms else text)

    def key(self, text: str, language: str) -> str:
        pack = self.pack(language)
        return " ".join(pack.tokens(text)) or pack.normalise(text)

    def _for(self, language: str) -> tuple[Pack, "_Synonyms"]:
        if language not in self._packs:
            pack = pack_for(language, self._settings)
            self._packs[language] = pack, _Synonyms(self._settings.synonyms, pack)
        return self._packs[language]


class _Synonyms:
    """Replaces in the text itself, so that the encoder too sees the word that it may know."""

    def __init__(self, table: Mapping[str, Sequence[str]], pack: Pack):
        self._pack = pack
        self._meant = {
            tuple(self._stems(other)): word
            for word, others in table.items()
            for other in (word, *others)
        }
        # Scripts without spaces have no words to compare, so there any part of the text may match.
        self._unspaced = {
            other: word
            for word, others in table.items()
            for other in others
            if unspaced_terms(other)
        }
        self._longest = max(map(len, self._meant), default=0)

    def applied(self, text: str) -> str:
        for other, word in self._unspaced.items():
            text = text.replace(other, word)
        words, stems = text.split(), self._stems(text)
        result, at = [], 0
        while at < len(words):
            lengths = range(min(self._longest, len(words) - at), 0, -1)
            length = next((n for n in lengths if tuple(stems[at : at + n]) in self._meant), 0)
            result.append(self._meant[tuple(stems[at : at + length])] if length else words[at])
            at += length or 1
        return " ".join(result)

    def _stems(self, text: str) -> list[str]:
        return [" ".join(self._pack.terms(self._pack.tokens(w))) or w for w in text.split()]
