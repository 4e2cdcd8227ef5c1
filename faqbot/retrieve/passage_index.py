"""The index of a bot's passages: writing it, and searching it by words and by vectors."""

import json
import tempfile
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faqbot.artifacts.arrays import load_arrays, save_arrays
from faqbot.encoder import Encoder
from faqbot.retrieve.dense import DenseField, write_vectors
from faqbot.retrieve.lexical import LexicalField, lexical_query, write_field
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.records import Record, Records, write_records
from faqbot.settings import Settings

_PASSAGES, _LANGUAGES, _TEXT = "passages.jsonl", "languages.json", "text"
# Past these sizes, n-grams and vectors cost more time and memory than they are worth.
_MOST_PASSAGES_WITH_GRAMS = 20_000
_MOST_PASSAGES_WITH_VECTORS = 5_000
_DENSE_WEIGHT = 2.5
_OTHER_LANGUAGE = 0.7
_LEAST_GRAM_SCORE = 0.25


@dataclass(frozen=True)
class PassageHit:
    passage: Passage
    score: float
    stems: float
    grams: float
    dense: float


def write_passage_index(
    passages: Iterable[Passage], encoder: Encoder | None, folder: Path, settings: Settings
) -> None:
    keys, language_of, languages = array("q"), array("h"), dict[str, int]()

    def noted(passage: Passage) -> Record:
        keys.append(passage.key)
        language_of.append(languages.setdefault(passage.language, len(languages)))
        return vars(passage)

    write_records(map(noted, passages), folder / _PASSAGES)
    save_arrays({"keys": np.asarray(keys), "languages": np.asarray(language_of)}, folder)
    (folder / _LANGUAGES).write_text(json.dumps(list(languages)), encoding="utf-8")
    if not keys:
        return

    def texts() -> Iterator[tuple[str, str]]:
        for passage in map(Passage.from_record, Records(folder / _PASSAGES)):
            parts = filter(None, (passage.title, *passage.headings, passage.text))
            yield ": ".join(parts), passage.language

    write_field(texts, folder / _TEXT, settings, len(keys) <= _MOST_PASSAGES_WITH_GRAMS)
    if encoder and len(keys) <= _MOST_PASSAGES_WITH_VECTORS:
        write_vectors(list(texts()), "passage", encoder, folder / _TEXT, settings.cache_dir)


class PassageIndex:
    def __init__(self, folder: Path, settings: Settings):
        self._settings, self._records = settings, Records(folder / _PASSAGES)
        self.languages: list[str] = json.loads((folder / _LANGUAGES).read_bytes())
        arrays = load_arrays(folder)
        self._keys, self._language_of = arrays["keys"], arrays["languages"]
        self.size = len(self._records)
        self.dense = DenseField(folder / _TEXT, self.size)
        if self.size:
            self.lexical = LexicalField(folder / _TEXT, self.size)

    def passage(self, number: int) -> Passage:
        return Passage.from_record(self._records[number])

    def with_key(self, key: int) -> Passage | None:
        return next((self.passage(n) for n in np.flatnonzero(self._keys == key).tolist()), None)

    def search(
        self, question: str, count: int, embed: Callable[[], np.ndarray | None] = lambda: None
    ) -> list[PassageHit]:
        """The best passages, best first. `embed` is not called if no word leads anywhere."""
        if not self.size:
            return []
        query = lexical_query(question, self.languages, self._settings)
        stems, grams = self.lexical.scores(query)
        if not stems.any() and grams.max() < _LEAST_GRAM_SCORE:
            return []
        dense = self.dense.scores(embed() if self.dense else None)
        scores = stems + grams
        if self.dense:
            scores += _DENSE_WEIGHT * np.maximum(dense, 0)
        if query.language and len(self.languages) > 1:
            scores[self._language_of != self.languages.index(query.language)] *= _OTHER_LANGUAGE
        near = np.flatnonzero(scores > scores.max() / 4)
        if len(near) > count:
            near = near[np.argpartition(-scores[near], count)[:count]]
        return [
            PassageHit(self.passage(n), *(float(part[n]) for part in (scores, stems, grams, dense)))
            for n in sorted(near.tolist(), key=lambda n: (-scores[n], n))
        ]


@contextmanager
def temporary_index(
    passages: Iterable[Passage], settings: Settings, encoder: Encoder | None = None
) -> Iterator[PassageIndex]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_passage_index(passages, encoder, Path(folder), settings)
        yield PassageIndex(Path(folder), settings)
