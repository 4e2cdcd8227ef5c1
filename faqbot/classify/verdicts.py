"""Decides what a message asks for: intents to answer, intents to ask about, or neither."""

from collections.abc import Sequence
from typing import NamedTuple

from faqbot.classify.classifier import Classifier, Guess, Question, Ranking
from faqbot.classify.readings import splits, without_greeting
from faqbot.classify.romanised import Respeller
from faqbot.conversation import Ranked
from faqbot.text import detect_language

_CLEAR_LEAD = 2  # times the runner-up: a wrong answer is worse than a question back
_MOST_OPTIONS = 3
_LEAST_OPTION_CONFIDENCE = 0.12
_LEAST_OPTION_SCORE = 0.15  # under it, an option would look unrelated
_SECOND_QUESTION_SCORE = 0.1  # a second question always leaves its intent some score
_PART_CONFIDENCE = 0.75
_RESPELT_CONFIDENCE = 0.7
_NO_RANKING = Ranking([])


class Verdict(NamedTuple):
    ranking: Ranking = _NO_RANKING
    sure: Sequence[Guess] = ()  # one for each question in the message
    torn: Sequence[Guess] = ()
    text: str = ""  # the question, without a greeting
    language: str | None = None  # where the patterns tell it better than the text does

    def ranked(self) -> tuple[Ranked, ...]:
        confidences: dict[str, float] = {}
        for guess in self.ranking.guesses:
            confidences.setdefault(guess.label.tag, round(guess.confidence, 4))
        return tuple(map(Ranked, confidences, confidences.values()))


class Interpreter:
    def __init__(self, classifier: Classifier, caution: float):
        self._classifier, self._caution = classifier, caution
        self._respeller = Respeller(classifier.judge.patterns)

    def decide(self, messages: Sequence[Question]) -> list[Verdict]:
        questions = [self.question_in(message) for message in messages]
        return list(map(self._verdict, questions, self._classifier.rank(questions)))

    def question_in(self, message: Question) -> Question:
        text = message.text
        for language in dict.fromkeys([message.language, "en"]):  # "hi" opens any language
            text = without_greeting(text, self._classifier.parser.pack(language))
        is_whole = text == message.text or self._classifier.exact(message)
        return message if is_whole else message._replace(text=text)

    def _verdict(self, question: Question, ranking: Ranking) -> Verdict:
        guesses = ranking.guesses
        if ranking.is_exact:
            sure, torn = (guesses, []) if len(guesses) == 1 else ([], guesses)
            return Verdict(ranking, sure, torn, question.text, ranking.language)
        if parts := self._parts(question, ranking):
            best_first = sorted(parts, key=lambda guess: -guess.confidence)
            return Verdict(ranking._replace(guesses=best_first), parts, text=question.text)
        runner_up = guesses[1].confidence if len(guesses) > 1 else 0
        if guesses and ranking.confidence >= max(self._caution, _CLEAR_LEAD * runner_up):
            return Verdict(ranking, guesses[:1], text=question.text)
        if respelt := self._respelt(question):
            return respelt
        options = [
            guess
            for guess in guesses[:_MOST_OPTIONS]
            if guess.confidence >= _LEAST_OPTION_CONFIDENCE and guess.score >= _LEAST_OPTION_SCORE
        ]
        is_torn = len(options) > 1 and sum(g.confidence for g in options) >= self._caution
        return Verdict(ranking, torn=options if is_torn else [], text=question.text)

    def _parts(self, question: Question, whole: Ranking) -> list[Guess]:
        """The intents of two or more questions in one message, each of them clear by itself."""
        if all(guess.score < _SECOND_QUESTION_SCORE for guess in whole.guesses[1:]):
            return []
        for texts in splits(question.text, self._classifier.parser.pack(question.language)):
            found = {guess.label: guess for guess in self._clear(question, texts)}
            if len(found) > 1 and whole.guesses[0].label in found:
                return list(found.values())
        return []

    def _clear(self, question: Question, texts: list[str]) -> list[Guess]:
        """The best intent of each text that has a clear one, if two or more have."""
        clear, unclear = {}, 0
        # The shortest is the quickest to rank, and the likeliest to be no question.
        for text in sorted(texts, key=len):
            (ranking,) = self._classifier.rank([question._replace(text=text)])
            if ranking.confidence >= max(self._caution, _PART_CONFIDENCE):
                clear[text] = ranking.guesses[0]
            elif (unclear := unclear + 1) == len(texts) - 1:
                return []
        return [clear[text] for text in texts if text in clear]

    def _respelt(self, question: Question) -> Verdict | None:
        text = self._respeller.respelt(question.text, self._classifier.parser.pack("und"))
        language = text and detect_language(text, self._classifier.judge.languages)
        if not text or not language:
            return None
        (ranking,) = self._classifier.rank([Question(text, language, question.context)])
        if ranking.confidence < max(self._caution, _RESPELT_CONFIDENCE):
            return None
        return Verdict(ranking, ranking.guesses[:1], text=text, language=language)
