"""Indexes generated collections of two sizes, and asks each the same kind of questions.

    python -m benchmarks.documents_scale [--passages 36000 365000]

Words follow Zipf's law. Times are CPU times; the peak is that of the process that indexes.
"""

import argparse
import resource
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from faqbot.content import load_content
from faqbot.documents import DocumentQA, load_document_qa
from faqbot.documents.reader.readers import load_reader
from faqbot.settings import Settings, load_settings

SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprtvz", "aiou")]
WORDS = np.array(["".join(parts) + "k" for parts in product(SYLLABLES, repeat=3)])
PASSAGES_PER_FILE, WORDS_PER_PASSAGE, QUESTIONS = 1000, 36, 40


def write_documents(folder: Path, passages: int) -> list[tuple[str, str]]:
    """Returns questions, each with the file that it was made from."""
    rng = np.random.default_rng(0)
    chances = 1 / np.arange(10, len(WORDS) + 10)
    asked = []
    folder.mkdir(parents=True)
    for number in range(passages // PASSAGES_PER_FILE):
        shape = PASSAGES_PER_FILE, WORDS_PER_PASSAGE
        rows = rng.choice(WORDS, shape, p=chances / chances.sum()).tolist()
        paragraphs = (
            f"The {' '.join(row[:18])} is in the hall. It has the {' '.join(row[18:])} of the year."
            for row in rows
        )
        (folder / f"{number}.txt").write_text("\n\n".join(paragraphs))
        asked += [(f"Where is the {' '.join(row[:6])}?", f"{number}.txt") for row in rows[:2]]
    return asked[:: max(1, len(asked) // QUESTIONS)][:QUESTIONS]


def question_time(qa: DocumentQA, asked: list[tuple[str, str]]) -> float:
    times = []
    for question, source in asked:
        start = time.thread_time()
        quote = qa.answer(question)
        times.append(time.thread_time() - start)
        assert quote and quote.source == source
    return 1000 * median(times)


def measure(passages: int, reading: Settings) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        bot = Path(name)
        asked = write_documents(bot / "documents", passages)
        content, settings = load_content(bot), Settings(reader="none", cache_dir=bot / "cache")
        process = psutil.Process()
        before, memory = resource.getrusage(resource.RUSAGE_CHILDREN), process.memory_info()
        qa = load_document_qa(content, settings)
        assert qa
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        by_keyword, now = question_time(qa, asked), process.memory_info()
        return {
            "passages": qa.index.size,
            "indexing, s": sum(after[:2]) - sum(before[:2]),
            "indexing peak, MB": after.ru_maxrss / 1000,
            "unshared memory to serve, MB": (now.rss - now.shared - memory.rss + memory.shared)
            / 1e6,
            "question, no reader, ms": by_keyword,
            "question, default reader, ms": question_time(
                DocumentQA(qa.index, load_reader(reading), None, reading), asked
            ),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passages", type=int, nargs=2, default=[36_000, 365_000])
    small, large = (measure(size, load_settings(Path())) for size in parser.parse_args().passages)
    for name in small:
        ratio = large[name] / max(small[name], 0.01)
        print(f"{name:32} {small[name]:10.1f} {large[name]:10.1f}   ×{ratio:.1f}")


if __name__ == "__main__":
    main()
