"""faqbot and Rasa on the same bots and questions, in one run. `make bench` sets both up.

python -m benchmarks.beside_rasa --faqbot ENV --rasa ENV BOT.json TEST.csv [BOT.json TEST.csv ...]
"""

import argparse
import csv
import json
import os
import shutil
import tempfile
import time
import uuid
from pathlib import Path
from statistics import fmean, median

import yaml

from benchmarks import load
from faqbot.content import load_content

WARM_UP, ONE_BY_ONE, TOGETHER, CLIENTS = 50, 400, 2000, 8
STARTS = 3
HIGHER_IS_BETTER = {"messages a second, 8 clients"}


class Faqbot:
    def __init__(self, environment, folder, bot):
        self.environment, self._command = environment, environment / "bin/faqbot"
        (folder / "intents").mkdir()
        shutil.copy(bot, folder / "intents")
        own = {
            "FAQBOT_CACHE_DIR": str(load.cache_with_the_encoder(folder)),
            "FAQBOT_RATE_LIMIT": "0",
        }
        self.options = {"cwd": folder, "env": os.environ | own}
        self.train = [self._command, "train"]

    def serve(self, port):
        return [self._command, "serve", "--port", str(port)]

    def ask(self, client, text):
        return client.post("/api/chat", {"text": text})

    def understand(self, client, text):
        """The best tag, and whether it was answered."""
        reply = self.ask(client, text)
        return reply["ranked"] and reply["ranked"][0]["tag"], reply["kind"] == "intent"


class Rasa:
    """Its default pipeline and policies, a rule for each intent, and its REST channel."""

    def __init__(self, environment, folder, bot):
        self.environment, self._command = environment, environment / "bin/rasa"
        intents = {f"i{n}": intent for n, intent in enumerate(load_content(bot).intents)}
        self._tags = {name: intent.tag for name, intent in intents.items()}
        said = {name: i.responses[0] for name, i in intents.items()} | {"nlu_fallback": "Sorry?"}
        examples = [
            {"intent": name, "examples": "".join(f"- {p}\n" for p in intent.patterns)}
            for name, intent in intents.items()
        ]
        rules = [{"rule": n, "steps": [{"intent": n}, {"action": f"utter_{n}"}]} for n in said]
        responses = {f"utter_{name}": [{"text": text}] for name, text in said.items()}
        language = intents["i0"].language
        files = {
            "config.yml": {"recipe": "default.v1", "assistant_id": "bench", "language": language},
            "domain.yml": {"version": "3.1", "intents": list(said), "responses": responses},
            "data/all.yml": {"version": "3.1", "nlu": examples, "rules": rules},
            "credentials.yml": {"rest": None},
        }
        (folder / "data").mkdir()
        for name, content in files.items():
            (folder / name).write_text(yaml.safe_dump(content, allow_unicode=True), "utf-8")
        self.options = {"cwd": folder, "env": os.environ | {"RASA_TELEMETRY_ENABLED": "false"}}
        self.train = [self._command, "train"]

    def serve(self, port):
        return [self._command, "run", "--enable-api", "-i", "127.0.0.1", "-p", str(port)]

    def ask(self, client, text):
        return client.post("/webhooks/rest/webhook", {"sender": uuid.uuid4().hex, "message": text})

    def understand(self, client, text):
        parsed = client.post("/model/parse", {"text": text})
        names = [intent["name"] for intent in parsed.get("intent_ranking", [])]
        best = next((self._tags[name] for name in names if name in self._tags), None)
        return best, parsed["intent"]["name"] in self._tags


def measure(product, rows, questions):
    """Speed, and accuracy."""
    figures = {"training, s": load.seconds_to_run(product.train, **product.options)}
    starts = []
    for attempt in range(1, STARTS + 1):
        port, start = load.free_port(), time.perf_counter()
        with load.running(product.serve(port), **product.options) as server:
            load.first_answer(product.ask, port, questions[0])
            starts.append(time.perf_counter() - start)
            if attempt < STARTS:
                continue
            load.timings(product.ask, port, questions[1:WARM_UP])
            took, _ = load.timings(product.ask, port, questions[WARM_UP:-TOGETHER])
            _, total = load.timings(product.ask, port, questions[-TOGETHER:], CLIENTS)
            figures |= {
                "start to first answer, s": median(starts),
                "median reply over HTTP, ms": 1000 * median(took),
                "messages a second, 8 clients": TOGETHER / total,
                "memory while serving, MB": load.megabytes(server),
                "default install, MB": installed_megabytes(product.environment),
            }
            client = load.Client(port)
            results = [(tag, *product.understand(client, text)) for text, tag in rows]
    return figures, accuracy(results)


def accuracy(results):
    known = [(best == tag, answered) for tag, best, answered in results if tag]
    shares = {
        "ranked rightly, %": [right for right, _ in known],
        "answered rightly, %": [right and answered for right, answered in known],
        "answered wrongly, %": [answered and not right for right, answered in known],
        "off topic declined, %": [not answered for tag, _, answered in results if not tag],
    }
    return {name: 100 * fmean(values) for name, values in shares.items() if values}


def installed_megabytes(environment):
    """The installed packages, without Python itself and without compiled copies of sources."""
    packages = next(environment.glob("lib/python3.*/site-packages"))
    files = (file for file in packages.rglob("*") if file.is_file() and file.suffix != ".pyc")
    return sum(file.stat().st_size for file in files) / 1e6


def compare(environments, bot, test):
    with test.open(encoding="utf-8", newline="") as file:
        rows = [(row["text"], row["tag"]) for row in csv.DictReader(file)]
    language = load_content(bot).intents[0].language
    count = WARM_UP + ONE_BY_ONE + TOGETHER
    questions = load.never_repeated([text for text, _ in rows], language, count)
    results = []
    for kind, environment in zip((Faqbot, Rasa), environments, strict=True):
        with tempfile.TemporaryDirectory() as folder:
            results.append(measure(kind(environment.resolve(), Path(folder), bot), rows, questions))
    (ours, our_accuracy), (theirs, their_accuracy) = results
    patterns = sum(len(intent["patterns"]) for intent in json.loads(bot.read_bytes())["intents"])
    print(f"\n| {bot.parent.name}, {patterns} patterns | faqbot | Rasa | Times better |")
    print("|---|---|---|---|")
    for name, value in ours.items():
        ratio = value / theirs[name] if name in HIGHER_IS_BETTER else theirs[name] / value
        print(f"| {name} | {value:.1f} | {theirs[name]:.1f} | {ratio:.1f} |")
    for name, value in our_accuracy.items():
        print(f"| {name} | {value:.1f} | {their_accuracy[name]:.1f} | |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--faqbot", type=Path, required=True, help="an environment with faqbot")
    parser.add_argument("--rasa", type=Path, required=True, help="an environment with Rasa")
    parser.add_argument("files", type=Path, nargs="+", help="pairs of a bot and its test questions")
    given = parser.parse_args()
    for bot, test in zip(given.files[::2], given.files[1::2], strict=True):
        compare((given.faqbot, given.rasa), bot, test)
