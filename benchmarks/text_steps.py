"""What each step of a language pack adds to top-1 accuracy, and what a question costs.

    python benchmarks/text_steps.py DATA/injongo-am DATA/arbanking77 ...

Each folder holds `train-10.json`, an intents file, and `dev.csv`, with the columns text and tag.
The model is ridge regression on TF-IDF: word 1-2-grams of the terms, alone and joined with
character 2-4-grams of the tokens.
"""

import argparse
import csv
import json
import re
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from faqbot.settings.language import LanguageSettings
from faqbot.text import Pack, detect_language
from faqbot.text.languages import language_for

RIDGE = 0.1
WORD_SHARE = 0.3


def steps(code):
    """Each step's name, and a function from a text to its tokens and terms."""
    language = language_for(code)

    def through(rules=language, **choices):
        pack = Pack(rules, LanguageSettings(**choices))
        return lambda text: (tokens := pack.tokens(text), pack.terms(tokens))

    neither = {"drop_stop_words": False, "stemming": False}
    unfolded = replace(language, prepare=None, folds={}, rewrites=(), spellings={})
    yield "lower-case words", lambda text: (re.findall(r"\w+", text.lower()),) * 2
    yield "shared tokeniser", through(unfolded, **neither)
    yield "folds", through(**neither)
    yield "folds, stop words", through(stemming=False, drop_stop_words=True)
    yield "folds, stems", through(stemming=True, drop_stop_words=False)
    yield "folds, stop words, stems", through(stemming=True, drop_stop_words=True)
    if code == "ar":
        for stemmer in ("snowball", "isri"):
            yield f"the same with {stemmer}", through(arabic_stemmer=stemmer)


def kernels(train, dev, **options):
    vectoriser = TfidfVectorizer(sublinear_tf=True, lowercase=False, **options)
    known = vectoriser.fit_transform(map(" ".join, train))
    asked = vectoriser.transform(map(" ".join, dev))
    return (known @ known.T).toarray(), (asked @ known.T).toarray()


def accuracy(known, asked, train_tags, dev_tags):
    tags, numbers = np.unique(train_tags, return_inverse=True)
    weights = np.linalg.solve(known + RIDGE * np.eye(len(known)), np.eye(len(tags))[numbers])
    return 100 * np.mean(tags[(asked @ weights).argmax(axis=1)] == dev_tags)


def microseconds(work, texts):
    start = time.process_time()
    for text in texts:
        work(text)
    return 1e6 * (time.process_time() - start) / len(texts)


def measure(folder):
    intents = json.loads((folder / "train-10.json").read_text(encoding="utf-8"))["intents"]
    train, train_tags = zip(*((p, i["tag"]) for i in intents for p in i["patterns"]), strict=True)
    with (folder / "dev.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["text"], row["tag"]) for row in csv.DictReader(file) if row["tag"]]
    dev, dev_tags = zip(*rows, strict=True)
    code = detect_language(" ".join(train))
    told = np.mean([detect_language(text) == code for text in dev])
    print(f"\n{folder.name}: {code}, told in {told:.1%} of {len(dev)} questions")
    print(f"{'step':28}{'words':>7}{'+ characters':>14}{'µs, new':>10}{'µs, seen':>10}")
    for name, analyse in steps(code):
        costs = microseconds(analyse, dev), microseconds(analyse, dev)
        train_tokens, train_terms = zip(*map(analyse, train), strict=True)
        dev_tokens, dev_terms = zip(*map(analyse, dev), strict=True)
        words = kernels(train_terms, dev_terms, token_pattern=r"\S+", ngram_range=(1, 2))
        letters = kernels(train_tokens, dev_tokens, analyzer="char_wb", ngram_range=(2, 4))
        both = [WORD_SHARE * w + (1 - WORD_SHARE) * c for w, c in zip(words, letters, strict=True)]
        alone, joined = (accuracy(*pair, train_tags, dev_tags) for pair in (words, both))
        print(f"{name:28}{alone:7.1f}{joined:14.1f}{costs[0]:10.1f}{costs[1]:10.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    for folder in parser.parse_args().folders:
        measure(folder)
