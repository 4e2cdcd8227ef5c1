"""A feed-forward network over the features: trained with Keras, served with NumPy."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from faqbot.artifacts.arrays import load_arrays, save_arrays, under, within
from faqbot.artifacts.extras import quiet_keras
from faqbot.classify.backends import Backend, Ranker
from faqbot.classify.examples import Examples
from faqbot.classify.tfidf import Vocabulary
from faqbot.settings import Settings
from faqbot.text.phrases import Phrase

_MOST_INPUTS = 8192
_INPUT_SCALE = 4  # brings TF-IDF near the 0 or 1 of a bag of words, which the usual rate suits
_SMALLEST_BATCH = 8
_MOST_STEPS_AN_EPOCH = 100

_ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "tanh": np.tanh,
    "linear": lambda x: x,
}


def train(examples: Examples, settings: Settings, folder: Path) -> None:
    save(*fit_network(examples, settings), settings, folder)


def fit_network(examples: Examples, settings: Settings) -> tuple[Any, Vocabulary]:
    from rich.console import Console
    from rich.progress import Progress

    keras = quiet_keras()
    keras.utils.set_random_seed(settings.dnn_seed)
    vocabulary = _commonest(Vocabulary.of(examples.phrases))
    taught = [(e.phrase, label) for e in examples.items for label in e.labels]
    batch = settings.dnn_batch_size or max(_SMALLEST_BATCH, len(taught) // _MOST_STEPS_AN_EPOCH)
    steps = -(-len(taught) // batch)

    layers = [keras.Input((vocabulary.size,))]
    for units in settings.dnn_layers:
        layers.append(keras.layers.Dense(units, settings.dnn_activation))
        layers.append(keras.layers.Dropout(settings.dnn_dropout))
    network = keras.Sequential([*layers, keras.layers.Dense(len(examples.labels))])
    network.compile(
        keras.optimizers.Adam(settings.dnn_learning_rate),
        keras.losses.SparseCategoricalCrossentropy(from_logits=True),
        steps_per_execution=steps,
        jit_compile=True,
    )
    with Progress(console=Console(file=sys.stderr)) as progress:
        task = progress.add_task("Training the network", total=settings.dnn_epochs)
        network.fit(
            _batches(taught, vocabulary, batch),
            epochs=settings.dnn_epochs,
            steps_per_epoch=steps,
            callbacks=keras.callbacks.LambdaCallback(
                on_epoch_end=lambda *_: progress.advance(task)
            ),
            shuffle=False,
            verbose=0,
        )
    return network, vocabulary


def save(network: Any, vocabulary: Vocabulary, settings: Settings, folder: Path) -> None:
    arrays = network.get_weights()
    arrays[0] = arrays[0] * _INPUT_SCALE
    named = {str(number): array for number, array in enumerate(arrays)}
    named = under("layers", named) | under("vocabulary", vocabulary._asdict())
    save_arrays(named | {"activation": np.array([settings.dnn_activation])}, folder)


def load(folder: Path, settings: Settings) -> Ranker:
    arrays = load_arrays(folder)
    vocabulary = Vocabulary(**within("vocabulary", arrays))
    activation = _ACTIVATIONS[arrays["activation"][0]]
    saved = within("layers", arrays)
    first, first_bias, *rest = (saved[str(number)] for number in range(len(saved)))

    def rank(phrases: Sequence[Phrase]) -> np.ndarray:
        rows = vocabulary.transform(phrases).rows()
        values = np.stack([weights @ first[columns] for columns, weights in rows]) + first_bias
        for weights, bias in zip(rest[::2], rest[1::2], strict=True):
            values = activation(values) @ weights + bias
        return values

    return rank


def _commonest(vocabulary: Vocabulary) -> Vocabulary:
    kept = np.sort(np.argsort(vocabulary.idf[:-1], kind="stable")[:_MOST_INPUTS])
    return Vocabulary(vocabulary.hashes[kept], vocabulary.idf[np.append(kept, -1)])


def _batches(taught: list[tuple[Phrase, int]], vocabulary: Vocabulary, size: int) -> Any:
    """Endless, and dense only a batch at a time."""
    import tensorflow as tf

    phrases, labels = zip(*taught, strict=True)
    rows = vocabulary.transform(phrases).to_scipy(vocabulary.size).tocoo()
    inputs = tf.SparseTensor(np.c_[rows.row, rows.col], rows.data * _INPUT_SCALE, rows.shape)
    pairs = tf.data.Dataset.from_tensor_slices((inputs, np.array(labels)))
    batches = pairs.cache().shuffle(len(labels)).repeat().batch(size, drop_remainder=True)
    return batches.map(lambda sparse, label: (tf.sparse.to_dense(sparse), label))


BACKEND = Backend(train, load, extra=("dnn", "tensorflow"))
