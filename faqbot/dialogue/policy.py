"""The answering policy: whether to answer, quote a document, offer options or decline."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from faqbot.classify import Classifier, Prediction, Query, Ranking
from faqbot.conversation import Ranked
from faqbot.dialogue.romanised import Respeller
from faqbot.dialogue.segments import splits
from faqbot.text import detect_language

if TYPE_CHECKING:
    from faqbot.documents import DocumentQA, Quote

_CLEAR_LEAD = 2  # times the runner-up: a wrong answer is worse than a question back
_MOST_OPTIONS = 3
_LEAST_OPTION_CONFIDENCE = 0.12
_LEAST_OPTION_SCORE = 0.15  # under it, an option would look unrelated
_SECOND_QUESTION_SCORE = 0.1  # a second question always leaves its intent some score
_PART_CONFIDENCE = 0.75
_RESPELT_CONFIDENCE = 0.7
_WEAK_INTENT, _STRONG_QUOTE = 0.7, 0.8  # only such a pair puts the document first


class Decision(NamedTuple):
    """A quote goes before accepted intents, and those before ambiguous ones. None: decline."""

    query: Query
    ranking: Ranking
    accepted: Sequence[Prediction] = ()  # one for each question in the message
    ambiguous: Sequence[Prediction] = ()
    quote: "Quote | None" = None
    language: str | None = None  # where the patterns tell it better than the text does

    def ranked(self) -> tuple[Ranked, ...]:
        confidences: dict[str, float] = {}
        for prediction in self.ranking.predictions:
            confidences.setdefault(prediction.label.tag, round(prediction.confidence, 4))
        return tuple(map(Ranked, confidences, confidences.values()))


class Policy:
    def __init__(self, classifier: Classifier | None, qa: "DocumentQA | None", caution: float):
        self._intents = classifier and _IntentRules(classifier, caution)
        self._qa, self._caution = qa, caution

    def decide(self, query: Query, ranking: Ranking) -> Decision:
        decision = self._intents and self._intents.decide(query, ranking)
        decision = decision or Decision(query, ranking)
        return decision._replace(quote=self._quote(decision))

    def _quote(self, decision: Decision) -> "Quote | None":
        if self._qa is None or decision.ranking.is_exact:
            return None
        if decision.accepted and decision.ranking.confidence >= _WEAK_INTENT:
            return None
        quote = self._qa.answer(decision.query.text)
        needed = max(self._caution, _STRONG_QUOTE if decision.accepted else 0)
        return quote if quote and quote.confidence >= needed else None


class _IntentRules:
    def __init__(self, classifier: Classifier, caution: float):
        self._classifier, self._caution = classifier, caution
        self._respeller = Respeller(classifier.kernel.patterns)

    def decide(self, query: Query, ranking: Ranking) -> Decision | None:
        """The first rule that applies decides."""
        rules = (self._exact, self._several, self._clear_winner, self._respelt, self._ambiguous)
        return next(filter(None, (rule(query, ranking) for rule in rules)), None)

    def _exact(self, query: Query, ranking: Ranking) -> Decision | None:
        if not ranking.is_exact:
            return None
        found = ranking.predictions
        accepted, ambiguous = (found, []) if len(found) == 1 else ([], found)
        return Decision(query, ranking, accepted, ambiguous, language=ranking.language)

    def _several(self, query: Query, whole: Ranking) -> Decision | None:
        """Two or more questions in one message, each of them clear by itself."""
        if all(one.score < _SECOND_QUESTION_SCORE for one in whole.predictions[1:]):
            return None
        for texts in splits(query.text, self._classifier.parser.pack(query.language)):
            found = {one.label: one for one in self._clear_parts(query, texts)}
            if len(found) > 1 and whole.predictions[0].label in found:
                best_first = sorted(found.values(), key=lambda one: -one.confidence)
                return Decision(query, whole._replace(predictions=best_first), [*found.values()])
        return None

    def _clear_winner(self, query: Query, ranking: Ranking) -> Decision | None:
        found = ranking.predictions
        runner_up = found[1].confidence if len(found) > 1 else 0
        if found and ranking.confidence >= max(self._caution, _CLEAR_LEAD * runner_up):
            return Decision(query, ranking, found[:1])
        return None

    def _respelt(self, query: Query, _: Ranking) -> Decision | None:
        """Amharic or Arabic that was typed in Latin letters."""
        text = self._respeller.respelt(query.text, self._classifier.parser.pack("und"))
        language = text and detect_language(text, self._classifier.kernel.languages)
        if not text or not language:
            return None
        query = Query(text, language, query.context)
        (ranking,) = self._classifier.rank([query])
        if ranking.confidence < max(self._caution, _RESPELT_CONFIDENCE):
            return None
        return Decision(query, ranking, ranking.predictions[:1], language=language)

    def _ambiguous(self, query: Query, ranking: Ranking) -> Decision | None:
        options = [
            one
            for one in ranking.predictions[:_MOST_OPTIONS]
            if one.confidence >= _LEAST_OPTION_CONFIDENCE and one.score >= _LEAST_OPTION_SCORE
        ]
        if len(options) > 1 and sum(one.confidence for one in options) >= self._caution:
            return Decision(query, ranking, ambiguous=options)
        return None

    def _clear_parts(self, query: Query, texts: list[str]) -> list[Prediction]:
        """The best intent of each text that has a clear one, if two or more have."""
        clear, unclear = {}, 0
        # The shortest is the quickest to rank, and the likeliest to be no question.
        for text in sorted(texts, key=len):
            (ranking,) = self._classifier.rank([query._replace(text=text)])
            if ranking.confidence >= max(self._caution, _PART_CONFIDENCE):
                clear[text] = ranking.predictions[0]
            elif (unclear := unclear + 1) == len(texts) - 1:
                return []
        return [clear[text] for text in texts if text in clear]
