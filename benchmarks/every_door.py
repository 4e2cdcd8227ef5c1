"""Times each feature through each interface, on a usual bot and on one ten times its size.

    python -m benchmarks.every_door TRAIN.json TEST.csv SQUAD.json

The bots are cut from TRAIN.json: 15 and 150 intents of 10 patterns. Commands are timed as whole
processes, with the encoder built and nothing else in the cache.
"""

import csv
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import load
from faqbot import Bot
from tests.fakes import graph, telegram
from tests.server.running import Process, new_user, write_bot

INTENTS, PATTERNS, PARAGRAPHS = 15, 10, 30
QUESTIONS = 100
QUICK_POLL = 0.0002


def commands(bot, library, folder, questions, environment):
    def seconds(*arguments, **options):
        command = [sys.executable, "-m", "faqbot", *arguments]
        return load.seconds_to_run(command, env=os.environ | environment, **options)

    sheet = folder / "sheet.xlsx"
    return {
        "`--help`, s": seconds("--help"),
        "`train`, s": seconds("train", "--bot", bot),
        "`ask`, one question, s": seconds("ask", "--bot", bot, questions[0]),
        f"`ask`, {QUESTIONS} questions, s": seconds(
            "ask", "--bot", bot, input="\n".join(questions).encode()
        ),
        "`check`, s": seconds("check", "--bot", bot),
        "`export` to xlsx, s": seconds("export", sheet, "--bot", bot),
        "`import` of that, s": seconds("import", sheet, "--bot", folder / "imported"),
        "`evaluate --no-noise`, s": seconds("evaluate", "--no-noise", "--bot", bot),
        "`train`, documents alone, s": seconds("train", "--bot", library),
    }


def median_ms(ask, questions):
    took = []
    for question in questions:
        start = time.perf_counter()
        ask(question)
        took.append(time.perf_counter() - start)
    return 1000 * median(took)


def replies(bot, questions, environment):
    with graph.FakeGraph() as messenger, telegram.FakeTelegram() as chats:
        secrets = messenger.environment | chats.environment
        own = {"FAQBOT_BACKEND": "hybrid", "FAQBOT_RATE_LIMIT": "0", "FAQBOT_RELOAD_SECONDS": "2"}
        server = Process(bot, environment | secrets | own)

        def until_sent(fake, deliver):
            def ask(question):
                user = new_user()
                deliver(user, question)
                while not fake.sent[user]:
                    time.sleep(QUICK_POLL)

            return ask

        try:
            client = load.Client(int(server.ready().url.rpartition(":")[2]))
            doors = {
                "`Bot.reply`, ms": Bot.load(bot, cache_dir=environment["FAQBOT_CACHE_DIR"]).reply,
                "Web chat, ms": lambda text: client.post("/api/chat", {"text": text}),
                "Messenger, webhook to send, ms": until_sent(
                    messenger, lambda user, text: server.deliver(graph.message(user, text))
                ),
                "Telegram, webhook to send, ms": until_sent(
                    chats, lambda user, text: server.update(telegram.update(user, text))
                ),
            }
            return {name: median_ms(ask, questions) for name, ask in doors.items()}
        finally:
            server.kill()


def measure(times, intents, questions, paragraphs):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cut = [i | {"patterns": i["patterns"][:PATTERNS]} for i in intents[: INTENTS * times]]
        bot, library = write_bot(folder / "bot", cut), folder / "library"
        (library / "documents").mkdir(parents=True)
        (library / "documents/all.md").write_text("\n\n".join(paragraphs[: PARAGRAPHS * times]))
        environment = {"FAQBOT_CACHE_DIR": str(load.cache_with_the_encoder(folder))}
        figures = commands(bot, library, folder, questions, environment)
        return figures | replies(bot, questions, environment)


def main(train, test, squad):
    intents = json.loads(train.read_bytes())["intents"]
    with test.open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    questions = load.never_repeated(texts, "en", QUESTIONS)
    articles = json.loads(squad.read_bytes())["data"]
    paragraphs = [part["context"] for article in articles for part in article["paragraphs"]]
    usual, large = (measure(times, intents, questions, paragraphs) for times in (1, 10))
    print("| | Usual | Ten times | Ratio |\n|---|---|---|---|")
    for name, value in usual.items():
        print(f"| {name} | {value:.2f} | {large[name]:.2f} | {large[name] / value:.1f} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
