"""Cuts a document into sections, and those into overlapping passages of whole sentences."""

import textwrap
from bisect import bisect
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, groupby
from typing import NamedTuple

from faqbot.documents.schema import Block, Document
from faqbot.retrieve.passage import Passage
from faqbot.text import detect_language, pack_for
from faqbot.text.characters import QUESTION_MARKS

# In UTF-8, five bytes are about one token in any script.
PASSAGE_BYTES = 620
LONGEST_SENTENCE = 480
LEAD_IN_MARKS = (":", "፦", "፡-", "：")
_LONGEST_HEADING = 400
_LONGEST_ANSWER, _LONGEST_TOPIC = 1800, 900  # with its source, one Messenger message
_LONGEST_BARE_QUESTION = 200
_BELOW_EVERY_HEADING = 99
_LANGUAGE_SAMPLE = 1500
_ENOUGH_TO_TELL_LANGUAGE = 60


class _Sentence(NamedTuple):
    text: str
    gap: str  # what stands between it and the sentence before

    @property
    def size(self) -> int:
        return len(self.text.encode()) + 1


class Section(NamedTuple):
    whole: Passage | None  # the text under a heading, to be quoted as a FAQ entry
    passages: list[Passage]  # none, where the heading is a question and `whole` is all its answer


def split_document(document: Document) -> Iterator[Passage]:
    return (passage for section in split_sections(document) for passage in section.passages)


def split_sections(document: Document) -> Iterator[Section]:
    title, blocks = _take_title(document)
    usual = detect_language(_sample(blocks)) or "und"
    sections = list(_sections(blocks))
    # On a FAQ page, "Forgot my password" is a question too.
    is_faq = 2 * sum(map(_is_asked, (headings for headings, _ in sections))) > len(sections)
    for headings, section in sections:
        language = _language(f"{' '.join(headings[-1:])} {_sample(section)}", usual)
        is_question = bool(headings) and (is_faq or _is_asked(headings))
        passage = partial(Passage, language=language, title=title, under_question=is_question)
        passages, sentences = [], []
        for page, on_page in groupby(section, key=lambda block: block.page):
            for context, paragraphs in _paragraphs(list(on_page), language):
                sentences += [sentence for paragraph in paragraphs for sentence in paragraph]
                for window in _windows(paragraphs):
                    passages.append(
                        passage(*_joined(window), headings=headings + context, page=page)
                    )
        if not headings or not sentences:
            yield Section(None, passages)
            continue
        room = _LONGEST_ANSWER if is_question else _LONGEST_TOPIC
        count = bisect(list(accumulate(len(one.gap + one.text) for one in sentences)), room)
        whole = passage(*_joined(sentences[:count]), headings=headings, page=section[0].page)
        yield Section(whole, [] if is_question and count == len(sentences) else passages)


def _is_asked(headings: tuple[str, ...]) -> bool:
    return any(heading.endswith(QUESTION_MARKS) for heading in headings[-1:])


def _take_title(document: Document) -> tuple[str, list[Block]]:
    """A first heading above all the others is the title."""
    blocks = [block for block in document.blocks if block.text.strip()]
    levels = [block.level for block in blocks if block.kind == "heading"]
    first_is_top = (
        levels and blocks[0].kind == "heading" and min(levels[1:], default=99) > levels[0]
    )
    if first_is_top and len(blocks) > 1 and not blocks[0].text.endswith(QUESTION_MARKS):
        return blocks[0].text[:_LONGEST_HEADING], blocks[1:]
    return document.title[:_LONGEST_HEADING], blocks


def _sample(blocks: list[Block]) -> str:
    return " ".join(block.text[:_LANGUAGE_SAMPLE] for block in blocks[:30])[:_LANGUAGE_SAMPLE]


def _language(text: str, usual: str) -> str:
    """A few words leave the document's language only if they are in another script."""
    told = detect_language(text) or usual
    if len(text) < _ENOUGH_TO_TELL_LANGUAGE and detect_language(text, (usual,)) == usual:
        return usual
    return told


def _sections(blocks: list[Block]) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    path: list[tuple[int, str]] = []
    body: list[Block] = []
    levels = list(map(_heading_level, blocks))
    for block, level, following in zip(blocks, levels, [*levels[1:], -1], strict=False):
        heads_nothing = level is not None and following is not None and following <= level
        if heads_nothing and block.text.endswith(QUESTION_MARKS):
            continue
        if level is None or heads_nothing:
            body.append(block)
            continue
        if body:
            yield tuple(text for _, text in path), body
        path = [(n, text) for n, text in path if n < level] + [(level, block.text)]
        body = []
    if body:
        yield tuple(text for _, text in path), body


def _heading_level(block: Block) -> int | None:
    """A question on a line of its own heads its answer, however it is formatted."""
    if len(block.text) > _LONGEST_HEADING:
        return None
    if block.kind == "heading":
        return block.level
    asks = block.text.endswith(QUESTION_MARKS) and ". " not in block.text[4:]
    asks &= len(block.text) <= _LONGEST_BARE_QUESTION
    return _BELOW_EVERY_HEADING if asks and block.kind != "row" else None


def _paragraphs(
    blocks: list[Block], language: str
) -> Iterator[tuple[tuple[str, ...], list[list[_Sentence]]]]:
    """Runs of paragraphs. A list too long to quote is a run of its own, under its lead-in."""
    run: list[list[_Sentence]] = []
    for kind, alike in groupby(blocks, key=lambda block: block.kind):
        texts = [block.text for block in alike]
        if kind != "item":
            run += [_sentences(text, language, whole=kind == "row") for text in texts]
            continue
        lead = run[-1][-1] if run and run[-1][-1].text.endswith(LEAD_IN_MARKS) else None
        listed = "\n".join([lead.text, *texts] if lead else texts)
        if lead and len(listed) <= LONGEST_SENTENCE:
            run[-1][-1] = _Sentence(listed, lead.gap)
        elif lead:
            yield (), run
            yield (lead.text[-_LONGEST_HEADING:],), [_sentences(t, language, True) for t in texts]
            run = []
        elif len(listed) <= LONGEST_SENTENCE and not texts[0].endswith((".", "።")):
            run.append([_Sentence(listed, "\n")])
        else:
            run += [_sentences(text, language, whole=True) for text in texts]
    yield (), run


def _sentences(text: str, language: str, whole: bool = False) -> list[_Sentence]:
    spans = [] if whole and len(text) <= LONGEST_SENTENCE else pack_for(language).sentences(text)
    found, last = [], None
    for start, end in spans or [(0, len(text))]:
        gap = "\n" if last is None else text[last:start]
        sentence, last = text[start:end], end
        if len(sentence) <= LONGEST_SENTENCE:
            found.append(_Sentence(sentence, gap))
            continue
        even = len(sentence) // (len(sentence) // (LONGEST_SENTENCE - 30) + 1) + 30
        for part in textwrap.wrap(sentence, even, break_on_hyphens=False):
            found.append(_Sentence(part, gap))
            gap = " "
    return found


def _windows(paragraphs: list[list[_Sentence]]) -> Iterator[list[_Sentence]]:
    """Short paragraphs share a passage. A long one is cut, and each cut repeats a sentence."""
    window: list[_Sentence] = []
    continues = False
    for paragraph in paragraphs:
        if window and (continues or _size(window) + _size(paragraph) > PASSAGE_BYTES):
            yield window
            window, continues = [], False
        for sentence in paragraph:
            if window and _size(window) + sentence.size > PASSAGE_BYTES:
                yield window
                overlaps = len(window) > 1 and window[-1].size + sentence.size < 1.2 * PASSAGE_BYTES
                window, continues = window[-1:] if overlaps else [], True
            window.append(sentence)
    if window:
        yield window


def _size(sentences: list[_Sentence]) -> int:
    return sum(sentence.size for sentence in sentences)


def _joined(window: list[_Sentence]) -> tuple[str, list[tuple[int, int]]]:
    text, spans = "", []
    for sentence in window:
        text += sentence.gap if text else ""
        spans.append((len(text), len(text) + len(sentence.text)))
        text += sentence.text
    return text, spans
