"""Fits a reader's confidence, on small collections that answer some questions and not others."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from faqbot.documents.confidence import Calibration, ConfidenceFeatures
from faqbot.documents.qa import DocumentQA
from faqbot.documents.reader.readers import Reader
from faqbot.documents.reader.train.corpus import Data, same_language
from faqbot.documents.squad import Article, SquadQuestion, holds_answer
from faqbot.retrieve.indexer import temporary_index
from faqbot.retrieve.passage import Passage
from faqbot.settings import Settings
from faqbot.text import detect_language

_QUESTIONS_PER_LIBRARY = 260
_DISTRACTORS = 200
# How much each kind of question counts. In real traffic about half have no answer.
_SHARES = {"answerable": 0.55, "elsewhere": 0.21, "near": 0.11, "off topic": 0.13}
_FAQ_SIZE = 25
_FAQ_PARAPHRASES = 4
_FEWEST_OF_EACH_OUTCOME = 10


@dataclass(frozen=True)
class Trial:
    """One question: the features of each quote that it got, and whether that quote was right."""

    origin: str
    kind: str
    outcomes: list[tuple[ConfidenceFeatures, bool]]


def calibrate(reader: Reader, data: Data, settings: Settings) -> Calibration:
    """Where there is too little to learn from, the reader's weights stay as they are."""
    trials = {
        "sentence": sentence_trials(reader, data, settings),
        "heading": heading_trials(reader, data.intents_held, settings),
    }
    old = reader.calibration.weights
    weights = {kind: fit(some) or old[kind] for kind, some in trials.items()}
    return Calibration(weights, reader.checkpoint)


def sentence_trials(reader: Reader, data: Data, settings: Settings) -> list[Trial]:
    """Each half of a file's articles is a collection; the first is enlarged with other articles."""
    rng, trials = random.Random(0), []
    off_topic = [pattern for patterns in data.intents_held for pattern in patterns]
    for origin, articles in data.held.items():
        others = [
            p for article in data.learnt.get(origin, [])[:_DISTRACTORS] for p in article.passages()
        ]
        halves = articles[::2], articles[1::2]
        for inside, outside, extra in ((*halves, others[:_DISTRACTORS]), (*halves[::-1], [])):
            passages, query = _withhold(inside)
            query["elsewhere"] = [q for article in outside for q in article.questions]
            with temporary_index(passages + extra, settings, reader.embedder) as index:
                chat = same_language(off_topic, index, len(query["answerable"]), rng)
                query["off topic"] = [SquadQuestion("", text, ()) for text in chat]
                qa = DocumentQA(index, reader, settings)
                for kind, questions in query.items():
                    most = round(_QUESTIONS_PER_LIBRARY * _SHARES[kind])
                    for question in rng.sample(questions, min(most, len(questions))):
                        found = _outcomes(qa, question.text, "sentence", question.truths)
                        trials.append(Trial(origin, kind, found))
    return trials


def _withhold(articles: list[Article]) -> tuple[list[Passage], dict[str, list[SquadQuestion]]]:
    """Leaves out every fifth paragraph, whose questions are then on topic and unanswerable."""
    passages: list[Passage] = []
    query: dict[str, list[SquadQuestion]] = {"answerable": [], "near": []}
    for article in articles:
        kept = tuple(p for n, p in enumerate(article.paragraphs) if n % 5 != 2)
        passages += replace(article, paragraphs=kept).passages()
        for paragraph in article.paragraphs:
            for question in paragraph.questions:
                answerable = question.answers and paragraph in kept
                query["answerable" if answerable else "near"].append(question)
    return passages, query


def heading_trials(reader: Reader, intents: list[list[str]], settings: Settings) -> list[Trial]:
    """An intent's first pattern heads a section, and its others are asked, as are strangers'."""
    trials = []
    for start in range(0, len(intents), _FAQ_SIZE):
        group = dict(enumerate(intents[start : start + _FAQ_SIZE]))
        for parity in (0, 1):
            present = {n: patterns[0] for n, patterns in group.items() if n % 2 == parity}
            with temporary_index(_faq(present), settings, reader.embedder) as index:
                qa = DocumentQA(index, reader, settings)
                for number, patterns in group.items():
                    kind = "answerable" if number in present else "elsewhere"
                    for text in patterns[1 : 1 + _FAQ_PARAPHRASES]:
                        found = _outcomes(qa, text, "heading", [_faq_answer(number)])
                        trials.append(Trial("intents", kind, found))
    return trials


def _faq(headings: dict[int, str]) -> Iterator[Passage]:
    for number, heading in headings.items():
        text, language = _faq_answer(number), detect_language(heading) or "und"
        path = (heading.rstrip("?؟ ") + "?",)
        yield Passage(text, [(0, len(text))], language, headings=path, opens_section=True)


def _faq_answer(number: int) -> str:
    return f"{number:06}"


def _outcomes(
    qa: DocumentQA, question: str, kind: str, truths: list[str]
) -> list[tuple[ConfidenceFeatures, bool]]:
    found = qa.candidates(question, kinds=(kind,))
    return [(one.features, holds_answer(one.quote.sentence, truths)) for one in found]


def fit(trials: list[Trial]) -> dict[str, float] | None:
    """A logistic regression over all quotes, then rescaled on each question's best one."""
    from sklearn.linear_model import LogisticRegression

    of_origin = Counter(trial.origin for trial in trials)
    of_kind = Counter((trial.origin, trial.kind) for trial in trials)
    rows = [
        (number, features, right)
        for number, trial in enumerate(trials)
        for features, right in trial.outcomes
    ]
    right = np.array([row[2] for row in rows], bool)
    if min(right.sum(), (~right).sum()) < _FEWEST_OF_EACH_OUTCOME:
        return None
    # A large file counts for more than a small one, but not in proportion.
    by_trial = [
        _SHARES[t.kind] * of_origin[t.origin] ** 0.5 / of_kind[t.origin, t.kind] for t in trials
    ]
    owner = np.array([row[0] for row in rows])
    counts = np.array(by_trial)[owner] / np.mean(by_trial)
    names = list(rows[0][1])
    table = np.array([[row[1][name] for name in names] for row in rows])
    spread = table.std(axis=0) + 1e-6
    model = LogisticRegression(C=0.1, max_iter=1000).fit(table / spread, right, counts)
    weights, bias = model.coef_[0] / spread, model.intercept_[0]

    scores = table @ weights + bias
    order = np.lexsort((-scores, owner))
    best = order[np.diff(owner[order], prepend=-1) > 0]
    if 0 < right[best].sum() < len(best):
        model = LogisticRegression().fit(scores[best, None], right[best], counts[best])
        weights, bias = weights * model.coef_[0, 0], bias * model.coef_[0, 0] + model.intercept_[0]
    fitted = dict(zip(names, weights, strict=True)) | {"bias": bias}
    return {name: round(float(weight), 4) for name, weight in fitted.items()}
