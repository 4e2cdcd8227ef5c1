"""Cuts training into blocks of bounded size, so that its cost grows linearly with the bot.

An intent is told apart mostly from what resembles it. So a block learns a group of similar intents
from their own examples and a sample of the rest. A bot of a few thousand patterns is one block.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from faqbot.artifacts.arrays import unit
from faqbot.classify.examples import Examples

MOST_ROWS = 7000
_MOST_OWN_ROWS = 3000
# A block's weights are rows × labels, and a FAQ has a label for every row or two.
_MOST_LABELS, _MOST_LABELS_OF_ONE_BLOCK, _RIVALS_OF_MANY_LABELS = 200, 1000, 400
_MOST_ROWS_OF_A_PIECE = 500
_RIVALS_OF_FOLLOW_UPS = 300
_MOST_CENTRES = 150
_SHARE_OF_FAR_RIVALS = 0.7

_Piece = tuple[int, np.ndarray]  # a label and some of its examples


class Block(NamedTuple):
    labels: np.ndarray
    rows: np.ndarray


def plan_blocks(examples: Examples, sketch: np.ndarray) -> list[Block]:
    """Follow-ups get blocks by context: the "yes" of one must not count against another's."""
    pieces: dict[str, list[_Piece]] = defaultdict(list)
    for number, (label, rows) in enumerate(zip(examples.labels, examples.members(), strict=True)):
        for context in label.contexts or [""]:
            starts = range(0, len(rows), _MOST_ROWS_OF_A_PIECE)
            pieces[context] += [(number, rows[at : at + _MOST_ROWS_OF_A_PIECE]) for at in starts]
    everything = np.arange(len(sketch))
    always_open = np.flatnonzero(
        [
            not example.labels or not all(examples.labels[n].contexts for n in example.labels)
            for example in examples.items
        ]
    )
    blocks = []
    for context in sorted(pieces):
        most_own = MOST_ROWS if len(sketch) <= MOST_ROWS else _MOST_OWN_ROWS
        if has_many_labels := len(examples.labels) > _MOST_LABELS_OF_ONE_BLOCK:
            rows_of_a_label = len(sketch) / len(examples.labels)
            most_own = min(
                most_own, max(_MOST_ROWS_OF_A_PIECE, int(_MOST_LABELS * rows_of_a_label))
            )
        for group in _groups(pieces[context], sketch, most_own):
            own = np.unique(np.concatenate([rows for _, rows in group]))
            others = np.setdiff1d(always_open if context else everything, own)
            room = _RIVALS_OF_FOLLOW_UPS if context else MOST_ROWS - len(own)
            room = min(room, max(len(own), _RIVALS_OF_MANY_LABELS)) if has_many_labels else room
            rivals = _rivals(group, others, sketch, room)
            blocks.append(Block(np.unique([n for n, _ in group]), np.union1d(own, rivals)))
    return blocks


def _groups(pieces: list[_Piece], sketch: np.ndarray, most: int) -> Iterator[list[_Piece]]:
    """Cuts the pieces in two, across their widest spread, until each part fits."""
    sizes = np.array([len(rows) for _, rows in pieces])
    if sizes.sum() <= most:
        yield from [pieces] if pieces else []
        return
    centres = _centres(pieces, sketch)
    centres -= centres.mean(axis=0)
    direction = centres[0]
    for _ in range(8):  # power iteration
        direction = unit((centres @ direction) @ centres)
    order = np.argsort(centres @ direction, kind="stable")
    blocks_needed = -(-sizes.sum() // most)
    first_rows = sizes.sum() * (blocks_needed // 2) / blocks_needed
    middle = max(1, int(np.searchsorted(np.cumsum(sizes[order]), first_rows)))
    for half in (order[:middle], order[middle:]):
        yield from _groups([pieces[n] for n in half], sketch, most)


def _centres(pieces: list[_Piece], sketch: np.ndarray) -> np.ndarray:
    return unit(np.stack([sketch[rows].mean(axis=0) for _, rows in pieces]))


def _rivals(group: list[_Piece], others: np.ndarray, sketch: np.ndarray, room: int) -> np.ndarray:
    """The nearest of `others`, and an even sample of the rest."""
    if len(others) <= room:
        return others
    centres = _centres(group, sketch)
    if len(centres) > _MOST_CENTRES:  # neighbours in a group are alike, and can stand as one
        centres = unit(np.stack([some.mean(axis=0) for some in np.array_split(centres, 8)]))
    nearness = (sketch @ centres.T).max(axis=1)[others]
    by_nearness = others[np.argsort(-nearness, kind="stable")]
    far = int(room * _SHARE_OF_FAR_RIVALS)
    sample = np.linspace(room - far, len(others) - 1, far).astype(int)
    return np.concatenate([by_nearness[: room - far], by_nearness[sample]])
