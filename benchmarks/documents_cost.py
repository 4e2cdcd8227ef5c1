"""What a document answer costs, in encoder passes over 200 tokens, and what serving it holds.

    python -m benchmarks.documents_cost SQUAD.json

The file's articles are the documents and its questions are asked. Memory is that of a new process
in which the example bot answers from its intents and its handbook.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median, quantiles

from faqbot.documents.loader import search_encoder
from faqbot.documents.qa import DocumentQA
from faqbot.documents.reader.readers import load_reader
from faqbot.documents.squad import read_squad
from faqbot.encoder import load_encoder
from faqbot.encoder.model import Input
from faqbot.retrieve.passage_index import temporary_index
from faqbot.settings import load_settings

ROOT = Path(__file__).parent.parent
QUESTIONS = 120
SERVE = """
import psutil, faqbot
bot = faqbot.Bot.load()
for text in ("When was the university founded?", "متى تأسست الجامعة؟", "how do I apply", "ሰላም"):
    bot.reply(text, user=text)
print(psutil.Process().memory_info().rss / 1e6)
"""


def cpu_time(work: Callable[..., object], *arguments: object) -> float:
    start = time.thread_time()
    work(*arguments)
    return time.thread_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("squad", type=Path)
    articles, settings = read_squad(parser.parse_args().squad), load_settings(ROOT)
    reader, encoder = load_reader(settings), load_encoder(settings.encoder, settings.cache_dir)
    long_input = [Input(list(range(1000, 1200)), 200)]
    questions = [question.text for article in articles for question in article.questions]
    passages = (passage for article in articles for passage in article.passages())
    with temporary_index(passages, settings, searcher := search_encoder(reader, settings)) as index:
        qa = DocumentQA(index, reader, searcher, settings)
        qa.answer(questions[-1])
        # Turn by turn, so that a busy machine slows both alike.
        pairs = [
            (cpu_time(qa.answer, text), cpu_time(encoder.states, long_input, [encoder.depth]))
            for text in questions[:: len(questions) // QUESTIONS + 1]
        ]
        nothing = median(cpu_time(qa.answer, f"zxqv jjkw{'q' * n}") for n in range(20))
    one_pass = median(passing for _, passing in pairs)
    costs = [answering / passing for answering, passing in pairs]
    print(f"one pass over 200 tokens: {1000 * one_pass:.1f} ms")
    print(
        f"an answer: mean {fmean(costs):.2f} passes, 95th percentile "
        f"{quantiles(costs, n=20)[-1]:.2f}, most {max(costs):.2f}"
    )
    print(f"a question that finds nothing: {nothing / one_pass:.3f} passes")
    served = subprocess.check_output([sys.executable, "-c", SERVE], cwd=ROOT, text=True)
    print(f"the example bot, resident: {float(served):.0f} MB")


if __name__ == "__main__":
    main()
