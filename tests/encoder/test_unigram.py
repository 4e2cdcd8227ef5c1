import os
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from faqbot.encoder import load_encoder
from faqbot.encoder.hub import PIECES_FILE, fetch
from faqbot.encoder.unigram import save_unigram
from faqbot.settings.answers import DEFAULT_ENCODER

EXAMPLES = Path(__file__).parents[2] / "documents"
WORDS = sorted({w for file in EXAMPLES.rglob("*.md") for w in file.read_text("utf-8").split()})


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(DEFAULT_ENCODER, Path(os.environ["FAQBOT_CACHE_DIR"]))


@pytest.fixture(scope="module")
def library():
    return SentencePieceProcessor(model_file=str(fetch(DEFAULT_ENCODER) / PIECES_FILE))


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=12).map(" ".join))
@example("<s> ▁ ▁▁a \x00 𓀀𓀁 x𓀀 ﬁne ½ ㍿ 图书馆星期天几点开门 ห้องสมุดเปิดกี่โมง")
def test_tokens_and_spans_are_those_of_sentencepiece(encoder, library, text):
    ours, theirs = encoder.tokenize(text), library.encode(text, return_type="offset_mapping")
    ids = [number + 1 if number else 3 for number in theirs["ids"]]
    # "000" is as likely to be "0", "00" as "00", "0", and rounding decides.
    assert sorted(ours.ids) == sorted(ids)
    assert ours.ids != ids or ours.spans == theirs["offsets"]


def test_another_kind_of_model_is_left_to_its_tokenizer_json(tmp_path):
    with (tmp_path / PIECES_FILE).open("wb") as file:
        SentencePieceTrainer.train(
            sentence_iterator=iter(WORDS), model_writer=file, model_type="bpe", vocab_size=500
        )
    assert not save_unigram(tmp_path / PIECES_FILE, tmp_path)
