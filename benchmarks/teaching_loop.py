"""Does teaching from the studio's inbox make a bot better?

Half of the traffic is fed to the bot. The largest groups of its inbox are taught by their true
tags, through the code that the studio uses. The other half is the test.

    python benchmarks/teaching_loop.py train.json traffic.csv
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from faqbot import Bot
from faqbot.content import load_content
from faqbot.content.editor import Editor
from faqbot.content.formats.rows import read_rows
from faqbot.conversation import Message, State
from faqbot.settings import load_settings
from faqbot.store.history import ReviewItem
from faqbot.studio.review import groups_of

OFF_TOPIC = ""


def answers(bot, traffic):
    return [reply for reply, _ in bot.respond_all([(Message(t), State()) for t, _ in traffic])]


def scores(bot, traffic):
    given = [(r.tag if r.kind == "intent" else OFF_TOPIC) for r in answers(bot, traffic)]
    pairs = list(zip(given, (tag for _, tag in traffic), strict=True))
    return {
        "all right": mean(got == tag for got, tag in pairs),
        "in scope answered rightly": mean(got == tag for got, tag in pairs if tag),
        "off topic declined": mean([not got for got, tag in pairs if not tag] or [1]),
        "wrong answers": mean(got not in (tag, OFF_TOPIC) for got, tag in pairs),
    }


def inbox(bot, traffic, askers_complain):
    questions = []
    for number, ((text, tag), reply) in enumerate(zip(traffic, answers(bot, traffic), strict=True)):
        if reply.kind != "intent":
            questions.append(
                ReviewItem(str(number), text, reply.language, number, "fallback", None)
            )
        elif askers_complain and reply.tag != tag:
            complaint = ReviewItem(
                str(number), text, reply.language, number, "unhelpful", reply.tag
            )
            questions.append(complaint)
    return questions


def lessons(groups, traffic, one_click):
    """Each wording under its true tag; with `one_click`, a whole group under its commonest one."""
    taught = defaultdict(list)
    for group in groups:
        tags = Counter(traffic[int(one)][1] for wording in group.wordings for one in wording.ids)
        for wording in group.wordings:
            tag = tags.most_common(1)[0][0] if one_click else traffic[int(wording.ids[0])][1]
            taught[tag, group.language].append(wording.text)
    return taught


def after_teaching(training, taught):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(shutil.copyfile(training, Path(folder, "bot.json")))
        for (tag, language), texts in taught.items():
            if tag:
                Editor(file).add_patterns(tag, language, texts)
            else:
                Editor(file).add_off_topic(language, texts)
        return Bot(load_content(file), load_settings(file), use_cache=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("training", type=Path, help="an intents file")
    parser.add_argument("traffic", type=Path, help="a CSV of text and tag; no tag is off topic")
    parser.add_argument("--groups", type=int, default=20)
    parser.add_argument("--splits", type=int, default=5)
    given = parser.parse_args()
    rows = read_rows(given.traffic, {"text": ("text",), "tag": ("tag",)}, required=("text", "tag"))
    everything = [(row["text"], row["tag"]) for row in rows]
    bot, results = Bot.load(given.training), defaultdict(list)
    for seed in range(given.splits):
        shuffled = random.Random(seed).sample(everything, len(everything))
        fed, held_out = shuffled[::2], shuffled[1::2]
        missed = groups_of(bot, inbox(bot, fed, False), given.groups)
        with_complaints = groups_of(bot, inbox(bot, fed, True), given.groups)
        ways = {
            "before": {},
            "each question by its tag": lessons(missed, fed, False),
            "one click a group": lessons(missed, fed, True),
            "wrong answers reported too": lessons(with_complaints, fed, False),
        }
        for name, taught in ways.items():
            found = scores(after_teaching(given.training, taught) if taught else bot, held_out)
            results[name].append((sum(map(len, taught.values())), found))
    before = [found["all right"] for _, found in results["before"]]
    for name, runs in results.items():
        figures = [f"{key} {mean(found[key] for _, found in runs):.1%}" for key in runs[0][1]]
        gains = [100 * (run[1]["all right"] - base) for run, base in zip(runs, before, strict=True)]
        print(f"{name}: {mean(count for count, _ in runs):.0f} taught; {'; '.join(figures)}")
        print(f"  gain {mean(gains):+.1f} points ({min(gains):+.1f} to {max(gains):+.1f})")


if __name__ == "__main__":
    main()
