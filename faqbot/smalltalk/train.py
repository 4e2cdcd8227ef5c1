"""Trains the encoder and decoder with Keras. Only a child process imports this."""

import logging
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import Progress

from faqbot.artifacts.arrays import save_arrays
from faqbot.artifacts.extras import quiet_keras
from faqbot.errors import FaqbotError
from faqbot.settings.small_talk import SmallTalkTraining
from faqbot.smalltalk.dialogues import Pair, read_pairs
from faqbot.smalltalk.vocabulary import END, PADDING, UNKNOWN, Example, Vocabulary, heard_in, pieces

_BATCH = 32
_FEWEST_STEPS_AN_EPOCH = 25
_PATIENCE = 3
_LEAST_GAIN = 0.005
_WORD_DROPOUT = 0.1
# Fewer pairs teach little about any other pair: their held-out loss is lowest before the network
# can say even what it was taught.
_PAIRS_TO_HOLD_OUT_FROM = 10_000
_USUAL_HELD_OUT = 0.05

log = logging.getLogger(__name__)


def train(files: Sequence[Path], settings: SmallTalkTraining, folder: Path) -> None:
    pairs = read_pairs(files)
    examples = examples_of(pairs, settings)
    limit = f"a message and a reply of 1 to {settings.small_talk_max_length} words each"
    if not examples:
        cause = f"no pair has {limit}. Add some, or raise small_talk_max_length."
        raise FaqbotError(cause, files[0])
    if left_out := len(pairs) - len(examples):
        log.warning(
            "Small talk leaves out %d of %d pairs: it needs %s (small_talk_max_length).",
            *(left_out, len(pairs), limit),
        )
    save(*fit(examples, settings), folder)


def examples_of(pairs: Sequence[Pair], settings: SmallTalkTraining) -> list[Example]:
    """Long pairs are left out: cut short, they would teach the network to stop in mid-sentence."""
    examples = (
        Example(heard_in(p.message, p.language), pieces(p.reply), p.language) for p in pairs
    )
    lengths = range(1, settings.small_talk_max_length + 1)
    return [e for e in examples if len(e.heard) in lengths and len(e.said) in lengths]


def hold_out(
    examples: Sequence[Example], share: float, seed: int
) -> tuple[list[Example], list[Example]]:
    """The kept and the held-out examples. The replies to one message stay together."""
    messages = sorted({example.heard for example in examples})
    held = set(random.Random(seed).sample(messages, int(share * len(messages))))
    return [e for e in examples if e.heard not in held], [e for e in examples if e.heard in held]


def fit(examples: Sequence[Example], settings: SmallTalkTraining) -> tuple[Any, Vocabulary]:
    keras = quiet_keras()
    keras.utils.set_random_seed(settings.small_talk_seed)
    share = settings.small_talk_held_out
    if share is None:
        share = _USUAL_HELD_OUT if len(examples) >= _PAIRS_TO_HOLD_OUT_FROM else 0
    taught, held = hold_out(examples, share, settings.small_talk_seed)
    vocabulary = Vocabulary.of(taught, settings.small_talk_vocabulary)
    network = build(vocabulary, settings)
    network.compile(
        keras.optimizers.Adam(settings.small_talk_learning_rate, global_clipnorm=1.0),
        keras.losses.SparseCategoricalCrossentropy(from_logits=True, ignore_class=PADDING),
        jit_compile=True,
    )
    watched = "val_loss" if held else "loss"
    steps = max(_FEWEST_STEPS_AN_EPOCH, len(taught) // _BATCH)
    with Progress(console=Console(file=sys.stderr)) as progress:
        task = progress.add_task("Training small talk", total=settings.small_talk_epochs * steps)
        shown = keras.callbacks.LambdaCallback(
            on_train_batch_end=lambda batch, logs: progress.advance(task),
            on_epoch_end=lambda epoch, logs: progress.update(
                task,
                description=f"Training small talk: epoch {epoch + 1}, loss {logs[watched]:.2f}",
            ),
        )
        stopping = keras.callbacks.EarlyStopping(
            watched, _LEAST_GAIN, _PATIENCE, mode="min", restore_best_weights=True
        )
        history = network.fit(
            _batches(taught, vocabulary),
            validation_data=validation_data(held, vocabulary) if held else None,
            epochs=settings.small_talk_epochs,
            steps_per_epoch=steps,
            callbacks=[shown, stopping],
            shuffle=False,
            verbose=0,
        )
        progress.update(task, total=len(history.epoch) * steps)
    return network, vocabulary


def build(vocabulary: Vocabulary, settings: SmallTalkTraining) -> Any:
    """From a message and a reply so far, the scores of each next word. Attention is Luong's."""
    keras = quiet_keras()
    layers, units = keras.layers, settings.small_talk_units
    cell = {"gru": layers.GRU, "lstm": layers.LSTM}[settings.small_talk_cell]
    dropout = layers.Dropout(settings.small_talk_dropout)
    message, reply = (keras.Input((None,), dtype="int32") for _ in range(2))

    def embedding(words: list[str], **options: Any) -> Any:
        # Keras's usual start is so faint that the first epochs ignore the message.
        return layers.Embedding(
            len(words), units, keras.initializers.RandomNormal(0, 0.5), **options
        )

    heard = embedding(vocabulary.heard, mask_zero=True, name="heard")(message)
    encoder = cell(units, return_sequences=True, return_state=True, name="encoder")
    encoder.supports_masking = True  # or Keras drops the mask here, and attention reads padding
    memory, *state = encoder(dropout(heard))

    said = embedding(vocabulary.said, name="said")(reply)
    output = cell(units, return_sequences=True, name="decoder")(dropout(said), initial_state=state)
    if settings.small_talk_attention:
        keys = layers.Dense(units, name="keys")(memory)
        output = layers.Concatenate()([output, layers.Attention()([output, memory, keys])])
    mixed = dropout(layers.Dense(units, "tanh", name="mix")(output))
    return keras.Model([message, reply], layers.Dense(len(vocabulary.said), name="next")(mixed))


def save(network: Any, vocabulary: Vocabulary, folder: Path) -> None:
    arrays = {
        f"{layer.name}.{w.name}": w.numpy() for layer in network.layers for w in layer.weights
    }
    save_arrays(arrays, folder)
    vocabulary.save(folder)


def padded(examples: Sequence[Example], vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
    messages = [vocabulary.message(example.heard) for example in examples]
    replies = [vocabulary.reply(example.said, example.language) for example in examples]
    pad = quiet_keras().utils.pad_sequences
    return pad(messages, padding="post", value=PADDING), pad(replies, padding="post", value=PADDING)


def _batches(examples: Sequence[Example], vocabulary: Vocabulary) -> Any:
    """Endless batches. Some words of each message are hidden, as unknown ones will be in use."""
    import tensorflow as tf

    def with_word_dropout(messages: Any, replies: Any) -> Any:
        hidden = (messages > END) & (tf.random.uniform(tf.shape(messages)) < _WORD_DROPOUT)
        return (tf.where(hidden, UNKNOWN, messages), replies[:, :-1]), replies[:, 1:]

    pairs = tf.data.Dataset.from_tensor_slices(padded(examples, vocabulary))
    return (
        pairs.shuffle(len(examples))
        .repeat()
        .batch(_BATCH, drop_remainder=True)
        .map(with_word_dropout)
    )


def validation_data(examples: Sequence[Example], vocabulary: Vocabulary) -> Any:
    """Words that the network was never taught do not count: it can only get worse at them."""
    messages, replies = padded(examples, vocabulary)
    return (messages, replies[:, :-1]), np.where(replies == UNKNOWN, PADDING, replies)[:, 1:]
