"""XLM-R's SentencePiece vocabulary, searched in a memory-mapped trie.

The library would rebuild its tables in every process: 57 MB, and a third of the start-up time.
It still normalises the text, and the tests hold this file to its tokens.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from marisa_trie import Trie
from sentencepiece import SentencePieceNormalizer

from faqbot.encoder.tokens import Tokens
from faqbot.text.memo import Memo

_TRIE_FILE, _NORMALIZER_FILE, _TABLE_FILE = "pieces.marisa", "normalizer.pb", "pieces.npy"
_UNKNOWN_ID, _UNKNOWN_SCORE = 3, -30.0  # under the score of any piece
_LONGEST_PIECE = 16
_SPECIAL_PIECES = 3  # unknown, start and end
_WORD = re.compile("▁?[^▁]+|▁")  # no piece reaches across a space


class _Piece(NamedTuple):
    id: int
    start: int
    end: int


def save_unigram(model_file: Path, target: Path) -> bool:
    """False for another kind of SentencePiece model, or one with settings unlike XLM-R's."""
    from sentencepiece import sentencepiece_model_pb2 as messages

    model = messages.ModelProto.FromString(model_file.read_bytes())  # type: ignore[attr-defined]
    spec, pieces = model.trainer_spec, model.pieces

    def normal() -> Iterator[tuple[int, Any]]:
        # The checkpoints number their pieces as fairseq does: one higher.
        return ((n, piece) for n, piece in enumerate(pieces, 1) if piece.type == piece.NORMAL)

    if spec.model_type != spec.UNIGRAM or len(pieces) - sum(1 for _ in normal()) != _SPECIAL_PIECES:
        return False
    if not all(_WORD.fullmatch(p.piece) and len(p.piece) <= _LONGEST_PIECE for _, p in normal()):
        return False
    trie = Trie(piece.piece for _, piece in normal())
    table = np.empty(len(trie), [("id", "<i4"), ("score", "<f4")])
    for number, piece in normal():
        table[trie[piece.piece]] = number, piece.score
    trie.save(str(target / _TRIE_FILE))
    np.save(target / _TABLE_FILE, table)
    (target / _NORMALIZER_FILE).write_bytes(model.normalizer_spec.SerializeToString())
    return True


class Unigram:
    def __init__(self, folder: Path):
        spec = (folder / _NORMALIZER_FILE).read_bytes()
        self._normalizer = SentencePieceNormalizer(normalizer_spec=spec)
        self._trie = Trie().mmap(str(folder / _TRIE_FILE))
        self._table = np.asarray(np.load(folder / _TABLE_FILE, mmap_mode="r"))
        self._pieces_of = Memo(self._likeliest_pieces)

    def __call__(self, text: str) -> Tokens:
        normal, places = self._normalizer.normalize(text, with_offsets=True)
        tokens = Tokens([], [])
        for word in _WORD.finditer(normal):
            at = word.start()
            for number, start, end in self._pieces_of[word[0]]:
                tokens.ids.append(number)
                tokens.spans.append((places[at + start], places[at + end]))
        return tokens

    def _likeliest_pieces(self, word: str) -> tuple[_Piece, ...]:
        """Viterbi's search: the best way to reach each place in the word, then the way back."""
        best = [0.0] + [-np.inf] * len(word)
        last = {}
        for start in range(len(word)):
            known = self._trie.iter_prefixes_with_ids(word[start : start + _LONGEST_PIECE])
            steps = [(start + len(piece), self._table.item(key)) for piece, key in known]
            for end, (number, score) in [*steps, (start + 1, (_UNKNOWN_ID, _UNKNOWN_SCORE))]:
                if best[start] + score > best[end]:
                    best[end], last[end] = best[start] + score, _Piece(number, start, end)
        pieces, end = list[_Piece](), len(word)
        while end:
            piece = last[end]
            if pieces and piece.id == pieces[-1].id == _UNKNOWN_ID:
                piece = piece._replace(end=pieces.pop().end)
            pieces.append(piece)
            end = piece.start
        return tuple(reversed(pieces))
