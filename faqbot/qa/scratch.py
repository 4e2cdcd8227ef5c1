"""An index that lasts for one measurement."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from faqbot.encoder import Encoder
from faqbot.qa.document import Passage
from faqbot.qa.index import MOST_PASSAGES_WITH_VECTORS, Index, write_index
from faqbot.qa.vectors import passage_vectors
from faqbot.settings import Settings


@contextmanager
def indexed(
    passages: Iterable[Passage], settings: Settings, embedder: Encoder | None = None
) -> Iterator[Index]:
    passages = list(passages)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        if write_index(passages, folder, settings) <= MOST_PASSAGES_WITH_VECTORS and embedder:
            np.save(folder / "vectors.npy", passage_vectors(embedder, passages))
        yield Index(folder, settings)
