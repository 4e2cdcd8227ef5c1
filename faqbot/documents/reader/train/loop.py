"""The training loop of the head."""

import random
from collections.abc import Callable, Iterator
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from faqbot.documents.reader.spans import SpanPrediction, decode
from faqbot.documents.reader.train.examples import STATE_STEP, Encoded
from faqbot.documents.reader.train.network import Network
from faqbot.documents.squad import f1_score
from faqbot.retrieve.words import sentence_numbers

_BATCH = 32
_LEARNING_RATE = 2e-3
_WEIGHT_DECAY = 0.1
_WARM_UP = 0.05
_NEVER = -1e4


def new_network(sample: Encoded, **parts: bool) -> Network:
    torch.manual_seed(0)
    feature_count = sample.features.matches.shape[1] + sample.cosines.shape[1]
    return Network(sample.states.shape[1], feature_count, **parts)


def fit_network(
    network: Network, data: list[Encoded], epochs: int, after_epoch: Callable[[int, float], None]
) -> None:
    rng = random.Random(0)
    steps = epochs * -(-len(data) // _BATCH)
    optimiser = torch.optim.AdamW(
        network.parameters(), _LEARNING_RATE, (0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    for epoch in range(1, epochs + 1):
        network.train()
        losses = []
        for batch in _batches(data, rng):
            loss = _loss(_logits(network, batch), batch)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        after_epoch(epoch, fmean(losses))


def predictions(network: Network, data: list[Encoded]) -> Iterator[tuple[Encoded, SpanPrediction]]:
    network.eval()
    for batch in _batches(data, random.Random(0)):
        with torch.no_grad():
            logits = _logits(network, batch).numpy()
        for one, own in zip(batch, logits, strict=True):
            yield one, decode(own, one.features, one.example.passage)


def mean_f1(network: Network, data: list[Encoded]) -> float:
    """In percent, on the examples whose passage holds the answer."""
    scores = [
        f1_score(one.example.passage.text[prediction.start : prediction.end], one.example.truths)
        for one, prediction in predictions(network, [one for one in data if one.example.answers])
    ]
    return 100 * fmean(scores or [0])


def _batches(data: list[Encoded], rng: random.Random) -> list[list[Encoded]]:
    """Texts of about one length go together, so that there is next to no padding."""
    ordered = sorted(data, key=lambda one: len(one.states) + 3 * rng.random())
    batches = [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]
    rng.shuffle(batches)
    return batches


def _logits(network: Network, batch: list[Encoded]) -> Tensor:
    length = max(len(one.states) for one in batch)
    states = np.zeros((len(batch), length, network.from_states.in_features), np.int8)
    matches = np.zeros((len(batch), length, network.from_matches.in_features), np.float32)
    for row, one in enumerate(batch):
        states[row, : len(one.states)] = one.states
        matches[row, : len(one.states)] = np.hstack([one.features.matches, one.cosines])
    quick = torch.cpu._is_avx512_bf16_supported()
    standard = torch.from_numpy(states).to(torch.bfloat16 if quick else torch.float32)
    with torch.autocast("cpu", torch.bfloat16, enabled=quick):
        return network(standard.mul_(STATE_STEP), torch.from_numpy(matches)).float()


def _loss(logits: Tensor, batch: list[Encoded]) -> Tensor:
    """The answer's first and last token, and its sentence; or the first token, for "not here"."""
    allowed = np.zeros(logits.shape, bool)
    wanted = np.zeros(logits.shape, np.float32)
    in_sentence = np.zeros(logits.shape[:2], bool)
    allowed[:, 0] = True
    for row, one in enumerate(batch):
        features = one.features
        body = slice(features.body, features.body + len(features.spans))
        allowed[row, body] = np.stack([features.can_start, features.can_end], axis=1)
        sentence = sentence_numbers(one.example.passage, features.spans[:, 1] - 1)
        targets = list(_target_tokens(one))
        for first, last in targets:
            wanted[row, [features.body + first, features.body + last], [0, 1]] += 1 / len(targets)
            in_sentence[row, body] |= sentence == sentence[first]
        if not one.example.answers:
            wanted[row, 0] = in_sentence[row, 0] = 1
    chances = logits.masked_fill(~torch.from_numpy(allowed), _NEVER).log_softmax(1)
    of_sentence = chances[..., 0].masked_fill(~torch.from_numpy(in_sentence), _NEVER).logsumexp(1)
    usable = torch.from_numpy(in_sentence.any(axis=1))
    return -((chances * torch.from_numpy(wanted)).sum((1, 2)) + of_sentence * usable).mean() / 3


def _target_tokens(one: Encoded) -> Iterator[tuple[int, int]]:
    """Each answer, widened to whole words."""
    spans, places = one.features.spans, np.arange(len(one.features.spans))
    for start, end in one.example.answers:
        inside = places[(spans[:, 1] > start) & (spans[:, 0] < end)]
        if len(inside):
            firsts = places[one.features.can_start & (places <= inside[0])]
            lasts = places[one.features.can_end & (places >= inside[-1])]
            if len(firsts) and len(lasts):
                yield firsts[-1], lasts[0]
