"""Opens a built encoder's tokenizer: SentencePiece's unigram model, or Hugging Face's."""

from pathlib import Path

from faqbot.encoder.hub import TOKENIZER_FILE
from faqbot.encoder.tokens import Tokenizer, Tokens
from faqbot.encoder.unigram import Unigram


def open_tokenizer(folder: Path) -> Tokenizer:
    if (folder / TOKENIZER_FILE).is_file():
        return _HuggingFace(folder / TOKENIZER_FILE)
    return Unigram(folder)


class _HuggingFace:
    def __init__(self, file: Path):
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_file(str(file))
        self._tokenizer.encode_special_tokens = True  # a typed "[SEP]" is only text

    def __call__(self, text: str) -> Tokens:
        found = self._tokenizer.encode(text, add_special_tokens=False)
        return Tokens(found.ids, found.offsets)
