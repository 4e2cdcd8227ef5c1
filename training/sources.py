"""Reads the public sets' training and dev files."""

import csv
import json
import random
from pathlib import Path

# Questions to assistants and shops, which no FAQ or handbook here answers.
STRANGERS = {"am": "injongo-am", "ar": "arbanking77", "en": "clinc150", "it": "massive-it"}


def read_rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows))


def patterns_of(file: Path) -> list[str]:
    return [p for intent in json.loads(file.read_bytes())["intents"] for p in intent["patterns"]]


def strangers(data: Path, language: str, count: int, rng: random.Random) -> list[str]:
    if language not in STRANGERS:
        return []
    rows = read_rows(data / "intents" / STRANGERS[language] / "dev.csv")
    return [row["text"] for row in rng.sample(rows, min(count, len(rows)))]


def nonsense(text: str, rng: random.Random) -> str:
    letters = [letter for letter in text if letter.isalpha()] or ["x"]
    word = "".join(rng.choices(letters, k=rng.randint(3, 9)))
    return rng.choice([word, f"{word} {word[::-1][:4]}", word[0] * 9, str(rng.randrange(300))])
