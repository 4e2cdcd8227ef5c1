import random

import numpy as np
import pytest

from faqbot.settings.small_talk import SmallTalkSettings
from faqbot.smalltalk import Generator, train
from faqbot.smalltalk.dialogues import Pair
from faqbot.smalltalk.vocabulary import PADDING


def saved(network, vocabulary, settings, folder):
    folder.mkdir(exist_ok=True)
    train.save(network, vocabulary, folder)
    return Generator(folder, settings)


@pytest.mark.parametrize("attention", [True, False])
@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_serving_matches_keras(cell, attention, tmp_path):
    settings = SmallTalkSettings(
        small_talk_cell=cell, small_talk_attention=attention, small_talk_units=8
    )
    pairs = [Pair("hi", "Hello there, you!", "en"), Pair("how are you today", "Fine.", "en")]
    examples = train.examples_of(pairs, settings)
    vocabulary = train.Vocabulary.of(examples, 100)
    network, rng = train.build(vocabulary, settings), np.random.default_rng(0)
    network.set_weights([rng.normal(0, 0.6, weights.shape) for weights in network.get_weights()])
    generator = saved(network, vocabulary, settings, tmp_path)

    messages, replies = train.padded(examples, vocabulary)
    scores = network([messages, replies]).numpy()
    expected = scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)
    for message, reply, rows in zip(messages, replies, expected, strict=True):
        step, state = generator.network.read(message[message != PADDING])
        for word, row in zip(reply[reply != PADDING], rows, strict=False):
            served, state = step(np.array([word]), state)
            np.testing.assert_allclose(served[0], row, atol=1e-4)


def test_it_learns_to_reverse_new_sequences_only_with_attention(tmp_path):
    """Eight words out of twenty are more than so small a state can hold."""
    rng, words = random.Random(0), [f"w{letter}" for letter in "abcdefghijklmnopqrst"]
    sequences = [rng.sample(words, 8) for _ in range(3300)]
    pairs = [Pair(" ".join(s), " ".join(reversed(s)), "en") for s in sequences]
    right = {}
    for attention in (True, False):
        settings = SmallTalkSettings(
            small_talk_attention=attention,
            small_talk_units=24,
            small_talk_dropout=0,
            small_talk_learning_rate=0.02,
            small_talk_epochs=6,
            small_talk_min_probability=0,
        )
        trained = train.fit(train.examples_of(pairs[100:], settings), settings)
        generator = saved(*trained, settings, tmp_path / str(attention))
        right[attention] = sum(generator.reply(p.message, "en") == p.reply for p in pairs[:100])
    assert right[True] >= 85 and right[False] <= 30, right


def test_training_stops_when_held_out_loss_rises_and_keeps_the_best_weights():
    rng = random.Random(0)
    noise = [Pair(f"{n}", f"{rng.randrange(8)} {rng.randrange(8)}", "en") for n in range(60)]
    settings = SmallTalkSettings(
        small_talk_held_out=0.3,
        small_talk_units=16,
        small_talk_learning_rate=0.03,
        small_talk_attention=False,
    )
    examples = train.examples_of(noise, settings)
    network, vocabulary = train.fit(examples, settings)
    losses = network.history.history["val_loss"]
    _, held = train.hold_out(examples, 0.3, settings.small_talk_seed)
    kept = network.evaluate(*train.validation_data(held, vocabulary), verbose=0)
    assert len(losses) < 15
    assert kept == pytest.approx(min(losses), abs=0.005)
    assert kept < losses[-1]
