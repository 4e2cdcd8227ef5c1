from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from faqbot.documents.passages import LONGEST_SENTENCE, PASSAGE_BYTES, split_document
from faqbot.documents.schema import Block, Document


def passages(*blocks):
    return list(split_document(Document(list(blocks))))


def sentences(passage):
    return [passage.text[start:end] for start, end in passage.sentences]


def test_a_long_paragraph_is_cut_between_sentences_with_an_overlap():
    written = [f"Rule number {n} applies to all of the students in the hall." for n in range(40)]
    found = passages(Block("paragraph", " ".join(written)))
    assert list(dict.fromkeys(s for passage in found for s in sentences(passage))) == written
    assert all(sentences(one)[-1] == sentences(other)[0] for one, other in pairwise(found))
    assert max(len(passage.text) for passage in found) <= PASSAGE_BYTES


def test_passages_keep_their_title_headings_page_and_language():
    found = passages(
        Block("heading", "Guide", 1),
        Block("heading", "Money", 2),
        Block("heading", "Fees", 3),
        Block("paragraph", "The fee is due in May.", page=1),
        Block("paragraph", "It is paid at the bank.", page=2),
        Block("heading", "الرسوم", 2),
        Block("paragraph", "تدفع الرسوم في أيار.", page=2),
    )
    assert [(p.title, p.headings, p.page, p.language) for p in found] == [
        ("Guide", ("Money", "Fees"), 1, "en"),
        ("Guide", ("Money", "Fees"), 2, "en"),
        ("Guide", ("الرسوم",), 2, "ar"),
    ]


def test_a_long_list_stands_under_its_lead_in():
    items = [Block("item", f"• the certificate of course number {n}") for n in range(40)]
    found = passages(Block("paragraph", "Bring these:"), *items)
    assert found[-1].headings == ("Bring these:",)


def test_a_line_that_only_looks_like_a_heading_is_kept_as_text():
    found = passages(Block("paragraph", "Call us."), Block("heading", "Phone 555 0101", 3))
    assert found[0].text == "Call us.\nPhone 555 0101"


WORDS = st.sampled_from(["fee", "due.", "ክፍያ።", "رسوم", "学费", "list:", "x" * 700, "Hall"])
BLOCKS = st.builds(
    Block,
    st.sampled_from(["paragraph", "item", "row"]),
    st.lists(WORDS, min_size=1, max_size=150).map(" ".join),
)


@given(st.lists(BLOCKS, max_size=6))
def test_no_text_is_lost_and_every_sentence_fits_a_reply(blocks):
    found = passages(*blocks)
    assert all(0 < len(s) <= LONGEST_SENTENCE for passage in found for s in sentences(passage))
    kept = "".join(passage.text for passage in found)
    written = "".join(block.text for block in blocks)
    assert all(kept.count(c) >= written.count(c) for c in set(written) - {" "})
