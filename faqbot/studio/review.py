"""The review list (the Inbox screen): missed questions in clusters, with their likeliest intent."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from faqbot.bot import Bot
from faqbot.content.markup import one_line, pattern_text
from faqbot.conversation import Message, State
from faqbot.privacy import as_pattern
from faqbot.store.history import ReviewItem
from faqbot.studio.clusters import group_by_meaning

QUESTIONS_READ = 2000
GROUPS_SHOWN = 50
_WORDINGS_RANKED = 5
_LEAST_LIKELY = 0.005  # would be shown as 0%


@dataclass(frozen=True)
class Wording:
    text: str  # masked, as it would be written into a file
    ids: list[str]  # one for each time it came


@dataclass(frozen=True)
class Group:
    wordings: list[Wording]  # the most typical first
    language: str
    latest: float
    reasons: dict[str, int]
    unhelpful: list[str]  # the tags whose answers askers rejected
    likeliest: str | None
    confidence: float
    answered_now: bool  # by the likeliest intent: the bot has learnt since


def groups_of(bot: Bot, questions: Sequence[ReviewItem], limit: int = GROUPS_SHOWN) -> list[Group]:
    """The `limit` largest groups. A group has one language, because an intent has."""
    asked: dict[str, dict[str, list[ReviewItem]]] = defaultdict(lambda: defaultdict(list))
    for question in questions:
        asked[question.language][_masked(question.text).casefold()].append(question)
    found = []
    for by_wording in asked.values():
        texts = [wording for wording, same in by_wording.items() for _ in same]
        found += [[by_wording[text] for text in group] for group in group_by_meaning(bot, texts)]
    found.sort(key=lambda group: (-sum(map(len, group)), -_latest(group)))
    return [_described(bot, group) for group in found[:limit]]


def _masked(text: str) -> str:
    return as_pattern(one_line(text))


def _latest(group: list[list[ReviewItem]]) -> float:
    return max(question.time for same in group for question in same)


def _described(bot: Bot, group: list[list[ReviewItem]]) -> Group:
    questions = [question for same in group for question in same]
    wordings = [Wording(_masked(same[0].text), [q.id for q in same]) for same in group]
    state = State(language=questions[0].language)
    turns = [(Message(pattern_text(w.text)), state) for w in wordings[:_WORDINGS_RANKED]]
    replies = [reply for reply, _ in bot.respond_all(turns)]
    rejected = Counter(q.tag for q in questions if q.reason == "unhelpful" and q.tag)
    chances: dict[str, float] = defaultdict(float)
    for reply in replies:
        for ranked in reply.ranked:
            chances[ranked.tag] += ranked.confidence / len(replies)
    # An asker who picked an intent knew what they meant, which the model can only guess.
    picks = Counter(q.tag for q in questions if q.reason == "picked" and q.tag)
    for tag in chances.keys() | picks.keys():
        guessed = len(questions) - picks.total()
        chances[tag] = (picks[tag] + guessed * chances[tag]) / len(questions)
    tags = {intent.tag for intent in bot.content.intents if not intent.fallback}
    candidates = sorted(tag for tag in chances.keys() & tags if picks[tag] >= rejected[tag])
    candidates = [tag for tag in candidates if chances[tag] >= _LEAST_LIKELY]
    likeliest = max(candidates, key=chances.__getitem__, default=None)
    return Group(
        wordings,
        state.language,
        _latest(group),
        dict(Counter(question.reason for question in questions).most_common()),
        [tag for tag, _ in rejected.most_common() if tag in tags],
        likeliest,
        chances[likeliest] if likeliest else 0.0,
        all(reply.kind == "intent" and reply.tag == likeliest for reply in replies),
    )
