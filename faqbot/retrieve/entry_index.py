"""The index of a bot's entries. Each is searched by its questions, and by its whole text."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from faqbot.artifacts.arrays import load_arrays, save_arrays
from faqbot.encoder import Encoder
from faqbot.retrieve.dense import DenseField, write_vectors
from faqbot.retrieve.entry import Entry
from faqbot.retrieve.lexical import LexicalField, LexicalQuery, write_field
from faqbot.retrieve.passage import Passage
from faqbot.retrieve.records import Records, write_records
from faqbot.settings import Settings
from faqbot.text.phrases import Parser

_ENTRIES, _ABOUT, _QUESTIONS, _TEXTS = "entries.jsonl", "about.json", "questions", "texts"
# Of stems, n-grams and vectors. They only pick the shortlist, which the calibration then ranks.
_QUESTION_WEIGHTS, _TEXT_WEIGHTS = np.array([[0.5, 2.5, 5], [1.5, 2, 10]], np.float32)


class Scores(NamedTuple):
    stems: float
    grams: float
    dense: float

    @property
    def closeness(self) -> float:
        return float(_QUESTION_WEIGHTS @ self)


class EntryHit(NamedTuple):
    entry: Entry
    nearest_question: str
    of_question: Scores
    of_text: Scores

    @property
    def first_stage(self) -> float:
        """The score that put it on the shortlist."""
        return self.of_question.closeness + float(_TEXT_WEIGHTS @ self.of_text)


class EntryHits(NamedTuple):
    best: list[EntryHit]  # one for each tag or section, best first
    off_topic: EntryHit | None  # the author's nearest off-topic example
    mean_dense: float  # over all entries: how much of a match is only the FAQ's general subject


def write_entry_index(
    entries: Sequence[Entry], encoder: Encoder | None, folder: Path, settings: Settings
) -> None:
    parser = Parser(settings)

    def parsed(entry: Entry, *parts: str) -> tuple[str, str]:
        return parser.meant(" ".join(parts), entry.language), entry.language

    questions = [parsed(entry, question) for entry in entries for question in entry.questions]
    whole = [parsed(entry, *entry.questions, entry.answer) for entry in entries]
    write_field(lambda: questions, folder / _QUESTIONS, settings)
    write_field(lambda: whole, folder / _TEXTS, settings)
    if encoder:
        # An encoder reads only so far, and the answer must be within it.
        openings = [parsed(entry, entry.questions[0], entry.answer) for entry in entries]
        write_vectors(questions, "query", encoder, folder / _QUESTIONS, settings.cache_dir)
        write_vectors(openings, "passage", encoder, folder / _TEXTS, settings.cache_dir)
    write_records(map(Entry.record, entries), folder / _ENTRIES)
    arrays = {
        "starts": np.cumsum([0, *(len(entry.questions) for entry in entries)]),
        "keys": np.array([entry.section.key if entry.section else -1 for entry in entries]),
        "is_off_topic": np.array([not (entry.tag or entry.section) for entry in entries]),
    }
    save_arrays(arrays, folder)
    languages = list(dict.fromkeys(entry.language for entry in entries))
    about = {"languages": languages, "tags": [entry.tag for entry in entries]}
    (folder / _ABOUT).write_text(json.dumps(about), encoding="utf-8")


class EntryIndex:
    def __init__(self, folder: Path):
        about, arrays = json.loads((folder / _ABOUT).read_bytes()), load_arrays(folder)
        self.languages: list[str] = about["languages"]
        self._tags: list[str | None] = about["tags"]
        self._records, self._starts = Records(folder / _ENTRIES), arrays["starts"]
        self._keys, self._off_topic = arrays["keys"], np.flatnonzero(arrays["is_off_topic"])
        self.size, questions = len(self._records), int(self._starts[-1])
        self._questions = LexicalField(folder / _QUESTIONS, questions)
        self._dense_questions = DenseField(folder / _QUESTIONS, questions)
        self.lexical = LexicalField(folder / _TEXTS, self.size)
        self.dense = DenseField(folder / _TEXTS, self.size)
        self._rows_of_tag: dict[str | None, list[int]] = defaultdict(list)
        for row, tag in enumerate(self._tags):
            self._rows_of_tag[tag].append(row)

    def has_tag(self, tag: str) -> bool:
        return tag in self._rows_of_tag

    def section_with_key(self, key: int) -> Passage | None:
        rows = np.flatnonzero(self._keys == key).tolist()
        return next((Entry.from_record(self._records[row]).section for row in rows), None)

    def search(
        self, query: LexicalQuery, vector: np.ndarray | None, count: int, tags: Iterable[str]
    ) -> EntryHits:
        """The best `count` entries, and those of `tags`. A tag's best language stands for it."""
        of_questions = np.stack(
            [*self._questions.scores(query), self._dense_questions.scores(vector)]
        )
        of_texts = np.stack([*self.lexical.scores(query), self.dense.scores(vector)])
        closeness = _QUESTION_WEIGHTS @ of_questions
        nearest = np.maximum.reduceat(closeness, self._starts[:-1])
        totals = nearest + _TEXT_WEIGHTS @ of_texts
        totals[self._off_topic] = -np.inf

        def hit(row: int) -> EntryHit:
            entry, (start, end) = Entry.from_record(self._records[row]), self._starts[row : row + 2]
            place = int(closeness[start:end].argmax())
            scores = (
                Scores(*of_questions[:, start + place].tolist()),
                Scores(*of_texts[:, row].tolist()),
            )
            return EntryHit(entry, entry.questions[place], *scores)

        most = min(count * len(self.languages), self.size - len(self._off_topic))
        rows = np.argpartition(-totals, most - 1)[:most].tolist()
        chosen: dict[str | int, int] = {}
        for row in sorted(rows, key=lambda row: (-totals[row], row)):
            if len(chosen) < count:
                chosen.setdefault(self._tags[row] or row, row)
        for tag in tags:
            chosen.setdefault(tag, max(self._rows_of_tag[tag], key=totals.__getitem__))
        off_topic = max(self._off_topic.tolist(), key=nearest.__getitem__, default=None)
        return EntryHits(
            [hit(row) for row in chosen.values()],
            None if off_topic is None else hit(off_topic),
            float(of_texts[2].mean()),
        )
