"""What a FAQ with one question for each answer costs, at its own size and grown to larger ones.

    python -m benchmarks.faq_cost FAQ.csv QUESTIONS.csv [--entries 2000 20000]

A grown FAQ has the real entries, and others that join a random question to a random answer's
opening, under a code of their own. Times are CPU times.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from faqbot import Bot
from training.sources import read_rows

OPENING = 120


def grown(entries: list[tuple[str, str]], size: int) -> list[tuple[str, str]]:
    rng = random.Random(0)
    more = (
        (f"K{n} {rng.choice(entries)[0]}", f"K{n} {rng.choice(entries)[1][:OPENING]}")
        for n in range(size - len(entries))
    )
    return [*entries, *more]


def train(bot: Path, entries: list[tuple[str, str]]) -> tuple[float, float]:
    """Seconds, and the peak of memory in MB."""
    intents = [
        {"tag": str(number), "patterns": [question], "responses": [answer]}
        for number, (question, answer) in enumerate(entries)
    ]
    bot.write_text(json.dumps({"intents": intents}), encoding="utf-8")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "faqbot", "train", "--bot", str(bot)]
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), after.ru_maxrss / 1000


def measure(entries: list[tuple[str, str]], questions: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "bot.json")
        seconds, peak = train(file, entries)
        edit, _ = train(file, [(entries[0][0], f"Changed at {time.time()}."), *entries[1:]])
        bot = Bot.load(file)
        bot.warm_up()
        start = time.process_time()
        for number, question in enumerate(questions):
            bot.reply(question, user=str(number))
        return {
            "entries": len(entries),
            "training, s": seconds,
            "its peak, MB": peak,
            "training after an edit, s": edit,
            "a message, ms": 1000 * (time.process_time() - start) / len(questions),
            "serving, MB": psutil.Process().memory_info().rss / 1e6,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faq", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--entries", type=int, nargs="*", default=[2000, 20_000])
    arguments = parser.parse_args()
    entries = [(row["question"], row["answer"]) for row in read_rows(arguments.faq)]
    questions = [row["text"] for row in read_rows(arguments.questions)]
    for size in [len(entries), *arguments.entries]:
        figures = measure(grown(entries, size), questions)
        print(", ".join(f"{name}: {value:.1f}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
