"""Generated small talk on held-out pairs, beside the nearest pair's reply.

pip install --no-deps --target corpus chatterbot-corpus
python benchmarks/small_talk.py corpus/chatterbot_corpus/data/english en
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import yaml
from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu
from sklearn.feature_extraction.text import TfidfVectorizer

from faqbot.settings.small_talk import SmallTalkSettings
from faqbot.smalltalk import Generator, train
from faqbot.smalltalk.dialogues import Pair
from faqbot.smalltalk.vocabulary import UNKNOWN, heard_in
from faqbot.text.noise import KINDS, add_noise

NOT_SMALL_TALK = {"coding", "tech_support", "trivia"}
TEST_SHARE = 0.2
STOPPING = {"training loss": 0, "held-out loss": 0.1}


def read_corpus(folder, language):
    files = [file for file in sorted(folder.glob("*.yml")) if file.stem not in NOT_SMALL_TALK]
    topics = [yaml.load(file.read_bytes(), yaml.BaseLoader)["conversations"] for file in files]
    talks = [talk for topic in topics for talk in topic if isinstance(talk, list)]
    turns = [pair for talk in talks for pair in pairwise(t for t in talk if isinstance(t, str))]
    pairs = [Pair(*pair, language) for pair in dict.fromkeys(turns)]
    return train.examples_of(pairs, SmallTalkSettings())


def replies_by_message(examples):
    replies = defaultdict(list)
    for example in examples:
        replies[" ".join(example.heard)].append("".join(example.said).strip())
    return dict(replies)


def bleu(answer, questions, language):
    references = [[heard_in(reply, language) for reply in replies] for _, replies in questions]
    answers = [heard_in(answer(message), language) for message, _ in questions]
    return 100 * corpus_bleu(references, answers, smoothing_function=SmoothingFunction().method1)


def perplexity(generator, examples):
    """Over the words and ends of the replies, without words that were never taught."""
    scores = []
    for example in examples:
        step, state = generator.network.read(generator.vocabulary.message(example.heard))
        for word, following in pairwise(generator.vocabulary.reply(example.said, example.language)):
            chances, state = step(np.array([word]), state)
            if following != UNKNOWN:
                scores.append(chances[0, following])
    return np.exp(-np.mean(scores))


def searching(generator, language, width):
    def answer(text):
        beam = generator.best_beam(
            generator.vocabulary.message(heard_in(text, language)), language, width
        )
        return generator.vocabulary.text(beam.words) if beam else ""

    return answer


def nearest(taught):
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4))
    messages, replies = vectoriser.fit_transform(taught), list(taught.values())
    return lambda text: replies[(messages @ vectoriser.transform([text]).T).argmax()][0]


def in_use(answer, sets):
    """For each set, the share of messages answered, and of those the share with a right reply."""
    figures = {}
    for name, questions in sets.items():
        rights = [said in replies for text, replies in questions if (said := answer(text))]
        figures[f"{name}: spoke %"] = 100 * len(rights) / len(questions)
        figures[f"{name}: right %"] = 100 * np.mean(rights) if rights else np.nan
    return figures


def measure(examples, language, seed):
    """Yields each system's name and figures on one random split."""
    kept, test = train.hold_out(examples, TEST_SHARE, seed)
    taught, rng = replies_by_message(kept), random.Random(seed)
    new = list(replies_by_message(test).items())
    mistyped = [
        (add_noise(m, rng.choice(list(KINDS)), language, rng), r) for m, r in taught.items()
    ]
    sets = {"taught": list(taught.items()), "mistyped": mistyped, "new": new}
    baseline = nearest(taught)
    yield "nearest pair", {"BLEU": bleu(baseline, new, language)} | in_use(baseline, sets)
    for (stopping, share), attention in product(STOPPING.items(), (True, False)):
        settings = SmallTalkSettings(
            small_talk_attention=attention, small_talk_held_out=share, small_talk_seed=seed
        )
        with tempfile.TemporaryDirectory() as folder:
            began = time.process_time()
            train.save(*train.fit(kept, settings), Path(folder))
            figures = {"training, CPU s": time.process_time() - began}
            generator = Generator(Path(folder), settings)
            figures["perplexity"] = perplexity(generator, test)
            for name, width in {"greedy": 1, "beam": settings.small_talk_beams}.items():
                figures[f"BLEU, {name}"] = bleu(
                    searching(generator, language, width), new, language
                )
            began = time.process_time()
            figures |= in_use(
                lambda text, generator=generator: generator.reply(text, language), sets
            )
            seconds = time.process_time() - began
            figures["reply, CPU ms"] = 1000 * seconds / sum(map(len, sets.values()))
        yield f"stopped on {stopping}, {'with' if attention else 'no'} attention", figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="one language's folder of chatterbot-corpus")
    parser.add_argument("language", help="its code")
    parser.add_argument("--splits", type=int, default=2)
    arguments = parser.parse_args()
    examples = read_corpus(arguments.folder, arguments.language)
    results = defaultdict(lambda: defaultdict(list))
    for seed in range(arguments.splits):
        for system, figures in measure(examples, arguments.language, seed):
            for name, figure in figures.items():
                results[system][name].append(figure)
        report(results, f"{len(examples)} pairs; mean (least to most) of {seed + 1} split(s)")


def report(results, heading):
    print(heading)
    for system, figures in results.items():
        print(system)
        for name, values in figures.items():
            print(f"  {name:20}{np.mean(values):7.1f}  ({min(values):.1f} to {max(values):.1f})")


if __name__ == "__main__":
    main()
