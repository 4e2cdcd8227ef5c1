"""Fits faqbot/classify/calibration.json, on bots drawn from training and dev data."""

import csv
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from faqbot.classify.calibration import FEATURES, FILE, features
from faqbot.classify.classifier import CANDIDATES
from faqbot.classify.examples import gather
from faqbot.classify.kernel.model import KernelModel
from faqbot.content import Intent
from faqbot.settings import load_settings
from faqbot.text.noise import KINDS, add_noise
from faqbot.text.phrases import Parser
from training.encoder_memory import remembering_encoder
from training.helpdesk_data import read_help_desks
from training.sources import nonsense

SOURCES = {
    "injongo-am": "am",
    "arbanking77": "ar",
    "massive-it": "it",
    "banking77": "en",
    "clinc150": "en",
    "hint3-curekart": "en",
    "hint3-sofmattress": "en",
}
FRAMES = {
    "en": [
        "{}",
        "what is {}",
        "tell me about {}",
        "{} please",
        "explain {}",
        "i have a question about {}",
        "how does {} work",
        "what about {}",
        "info on {}",
        "can you help with {}",
        "what does {} mean",
        "i want to know about {}",
        "{} details",
        "why is {} needed",
    ],
    "ar": [
        "{}",
        "ما هو {}",
        "أخبرني عن {}",
        "{} من فضلك",
        "اشرح {}",
        "عندي سؤال عن {}",
        "كيف يتم {}",
        "ماذا عن {}",
        "معلومات عن {}",
        "ساعدني في {}",
        "ما معنى {}",
        "أريد أن أعرف عن {}",
        "تفاصيل {}",
        "ما سبب {}",
    ],
}
SIZES = [3, 5, 8, 8, 16, 16, 25, 25, 40, 40, 60, 110]
PATTERNS_AN_INTENT = [
    (1, 1),
    (1, 3),
    (4, 4),
    (3, 6),
    (10, 10),
    (10, 10),
    (3, 30),
    (3, 80),
    (50, 80),
]
HELP_DESK_BOTS = [(22, 5), (22, 3), (22, 1), (8, 3), (3, 3)]  # intents, patterns
MOST_PATTERNS = 2000
BOTS_PER_SOURCE = 72
QUESTIONS_PER_BOT = 80
HIDDEN_UNITS, NETWORKS = 12, 4


def read_source(folder, language, rng):
    """Patterns by tag, and questions by tag. The blank tag is off topic."""
    file = next(f for f in (folder / "train.json", folder / "train-10.json") if f.exists())
    patterns = {
        intent["tag"]: rng.sample(intent["patterns"], len(intent["patterns"]))
        for intent in json.loads(file.read_bytes())["intents"]
    }
    questions = {}
    if (folder / "dev.csv").exists():
        with (folder / "dev.csv").open(encoding="utf-8", newline="") as dev:
            for row in csv.DictReader(dev):
                questions.setdefault(row["tag"], []).append(row["text"])
    else:
        for tag, own in patterns.items():
            third = len(own) // 3
            questions[tag], patterns[tag] = own[:third], own[third:]
    for tag, texts in questions.items():
        questions[tag] = [
            add_noise(text, rng.choice(KINDS), language, rng) if rng.random() < 0.15 else text
            for text in rng.sample(texts, min(len(texts), 16 if tag else 100))
        ]
    return {tag: own[:80] for tag, own in patterns.items()}, questions


def draw_bot(patterns, language, rng):
    size, shots = rng.choice(
        [
            (rng.choice([1, 1, 2, 3, 5]), rng.choice([(1, 1), (1, 1), (1, 3), (4, 4)])),
            *3 * [(rng.choice(SIZES), rng.choice(PATTERNS_AN_INTENT))],
        ]
    )
    size = min(size, len(patterns) * 5 // 6, MOST_PATTERNS // shots[0])
    named = rng.random() < 0.7
    terse = rng.random() < 0.25  # authors write shorter questions than askers do
    intents = []
    for number, tag in enumerate(rng.sample(sorted(patterns), size)):
        count = min(rng.randint(*shots), len(patterns[tag]))
        pool = sorted(patterns[tag], key=len)[: 2 * count] if terse else patterns[tag]
        intents.append(
            (tag, Intent(tag if named else str(number), language, (*rng.sample(pool, count),)))
        )
    return intents


def templated_source(topics, language, rng):
    """As many authors write: the same few frames around each topic. Only the topic then tells."""
    patterns, questions = {}, {}
    for topic in topics:
        texts = [frame.format(topic.replace("_", " ")) for frame in FRAMES[language]]
        rng.shuffle(texts)
        patterns[topic], questions[topic] = texts[4:], texts[:4]
    return patterns, questions


def draw_questions(tags, questions, elsewhere, declared, rng):
    """Texts with the number of their tag, or -1."""
    known = [(text, n) for n, tag in enumerate(tags) for text in questions.get(tag, [])]
    known = rng.choices(known, k=QUESTIONS_PER_BOT) if known else []
    # The less a bot covers, the more of what it is asked is off topic.
    share = 0.5 if len(tags) < 8 else 0.3
    unknown = [text for tag, texts in questions.items() if tag not in tags for text in texts]
    like_declared = [text for tag in declared for text in questions.get(tag, [])]
    off_topic = [
        rng.choice(
            rng.choices([unknown, elsewhere or unknown, like_declared or unknown], [4, 2, 2])[0]
        )
        for _ in range(round(len(known) * share / (1 - share)))
    ]
    for number, text in enumerate(off_topic):
        if (draw := rng.random()) < 0.1:
            off_topic[number] = nonsense(text, rng)
        elif draw < 0.14:  # a question's first word alone
            off_topic[number] = rng.choice(known)[0].split()[0]
        elif draw < 0.28:  # it begins like a question of the bot's, and ends elsewhere
            start = rng.choice(known)[0].split()
            start = start[: min(3, len(start) // 2)]
            off_topic[number] = " ".join(start + text.split()[-rng.randint(2, 3) :])
    return known + [(text, -1) for text in off_topic]


def drawn_bots(data, rng):
    """Each bot's source, its intents, and its questions with the number of their intent, or -1."""
    sources = [(n, code, *read_source(data / n, code, rng)) for n, code in SOURCES.items()]
    elsewhere = {"en": next(questions[""] for *_, questions in sources if "" in questions)}
    sources += [
        ("templated", code, *templated_source(patterns, code, rng))
        for name, code, patterns, _ in sources
        if name in ("arbanking77", "clinc150")
    ]
    for name, language, patterns, questions in sources:
        for _ in range(BOTS_PER_SOURCE // (2 if name.startswith(("hint3", "templ")) else 1)):
            tags, intents = zip(*draw_bot(patterns, language, rng), strict=True)
            declared = rng.sample(sorted(set(patterns) - set(tags)), rng.choice([0, 0, 1, 3]))
            counter = tuple(text for tag in declared for text in patterns[tag][:3])
            intents += (Intent("off topic", language, counter, fallback=True),)
            yield (
                name,
                intents,
                draw_questions(tags, questions, elsewhere.get(language), declared, rng),
            )
    for desk in read_help_desks():
        for size, shots in HELP_DESK_BOTS:
            intents = [
                replace(i, patterns=i.patterns[:shots]) for i in rng.sample(desk.intents, size)
            ]
            numbers = {intent.tag: number for number, intent in enumerate(intents)}
            asked = [
                (one.text, max((numbers.get(tag, -1) for tag in one.tags), default=-1))
                for one in desk.questions
                if one.kind not in ("response", "long")
            ]
            known = [one for one in asked if one[1] >= 0]
            unknown = [one for one in asked if one[1] < 0]
            yield (
                "help desks",
                intents,
                known + rng.sample(unknown, min(len(unknown), 4 + len(known))),
            )


def observe(data, encoder, settings):
    """By network and question: its source, its candidates' features, the right one's place."""
    parser, observations = Parser(settings), {"lexical": [], "dense": []}
    for name, intents, asked in drawn_bots(data, random.Random(0)):
        kernel = KernelModel.train(gather(intents, settings), encoder, settings)
        phrases = [parser.parse(kernel.repaired(text), intents[0].language) for text, _ in asked]
        samples = [kernel.sample(phrase, np.ones(len(kernel.labels), bool)) for phrase in phrases]
        for kind, regressor in zip(observations, kernel.regressors, strict=True):
            found = kernel.score(samples, regressor) if samples else []
            for sample, scored, (_, label) in zip(samples, found, asked, strict=True):
                if sample.phrase.key not in kernel.patterns:
                    best = np.argsort(-scored.scores)[:CANDIDATES].tolist()
                    right = best.index(label) if label in best else CANDIDATES
                    observations[kind].append((name, features(kernel, sample, scored, best), right))
    return observations


def as_tensors(observations):
    rows = np.zeros((len(observations), CANDIDATES, observations[0][1].shape[1]), np.float32)
    present = np.zeros(rows.shape[:2], bool)
    for number, (_, own, _) in enumerate(observations):
        rows[number, : len(own)], present[number, : len(own)] = own, True
    right = [right for _, _, right in observations]
    return torch.tensor(rows), torch.tensor(present), torch.tensor(right)


def logits(network, rows, present):
    hidden = torch.tanh(rows @ network["hidden"] + network["hidden_bias"])
    own = hidden @ network["out"] + rows @ network["direct"] + network["bias"]
    return torch.nn.functional.pad(own.masked_fill(~present, -30), (0, 1))


def fit(rows, present, right):
    """The mean of several small networks. One alone is erratic on bots unlike those drawn here."""
    networks = [fit_one(rows, present, right, seed) for seed in range(NETWORKS)]
    joined = {
        name: torch.cat([one[name] for one in networks], dim=-1)
        for name in ("hidden", "hidden_bias", "out")
    }
    means = {name: sum(one[name] for one in networks) / NETWORKS for name in ("direct", "bias")}
    return joined | means | {"out": joined["out"] / NETWORKS}


def fit_one(rows, present, right, seed):
    torch.manual_seed(seed)
    mean, spread = rows[present].mean(0), rows[present].std(0).clamp(min=0.05)
    scaled, width = (rows - mean) / spread, rows.shape[2]
    network = {
        "hidden": 0.2 * torch.randn(width, HIDDEN_UNITS),
        "hidden_bias": torch.zeros(HIDDEN_UNITS),
        "out": 0.2 * torch.randn(HIDDEN_UNITS),
        "direct": torch.zeros(width),
        "bias": torch.zeros(()),
    }
    optimiser = torch.optim.LBFGS(
        [part.requires_grad_() for part in network.values()],
        max_iter=200,
        line_search_fn="strong_wolfe",
    )

    def loss():
        optimiser.zero_grad()
        error = torch.nn.functional.cross_entropy(logits(network, scaled, present), right)
        error += 1e-4 * (network["hidden"].square().sum() + network["out"].square().sum())
        error.backward()
        return error

    optimiser.step(loss)
    fitted = {name: part.detach() for name, part in network.items()}
    fitted["hidden"], fitted["direct"] = (
        fitted["hidden"] / spread[:, None],
        fitted["direct"] / spread,
    )
    fitted["hidden_bias"] -= mean @ fitted["hidden"]
    fitted["bias"] -= mean @ fitted["direct"]
    return fitted


def calibration_error(network, rows, present, right):
    """The mean gap, in points, between confidence and accuracy over ten bins."""
    confidence, pick = logits(network, rows, present).softmax(1)[:, :CANDIDATES].max(1)
    gaps = confidence - (pick == right).float()
    bins = (confidence * 10).long().clamp(max=9)
    return 100 * float(torch.bincount(bins, gaps).abs().sum()) / len(gaps)


def make(data):
    settings = load_settings(Path())
    encoder = remembering_encoder(settings)
    networks = {}
    for kind, observations in observe(data, encoder, settings).items():
        used = encoder if kind == "dense" else None
        fitted = fit(*as_tensors(observations))
        print(
            f"{kind}: calibration error {calibration_error(fitted, *as_tensors(observations)):.1f}"
        )
        networks[kind] = {
            "encoder": used and settings.encoder,
            "checkpoint": used and used.checkpoint,
            "features": FEATURES,
            "weights": {n: part.double().round(decimals=4).tolist() for n, part in fitted.items()},
        }
    FILE.write_text(json.dumps(networks) + "\n")
