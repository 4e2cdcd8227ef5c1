"""The trained encoder and decoder in NumPy, a word at a time. `train` has them in Keras."""

from collections.abc import Callable, Sequence

import numpy as np

from faqbot.artifacts.arrays import Arrays, within
from faqbot.smalltalk.beam_search import Step


class Network:
    def __init__(self, arrays: Arrays):
        self._heard, self._said = arrays["heard.embeddings"], arrays["said.embeddings"]
        self._encoder = _Cell(**within("encoder", arrays))
        self._decoder = _Cell(**within("decoder", arrays))
        self._mix, self._next = _dense("mix", arrays), _dense("next", arrays)
        has_attention = len(arrays["mix.kernel"]) > self._said.shape[1]
        self._keys = _dense("keys", arrays) if has_attention else None

    def read(self, message: Sequence[int]) -> tuple[Step, np.ndarray]:
        """How to go on with a reply to `message`, and the state from which to begin."""
        state, outputs = self._encoder.blank(), []
        for word in message:
            output, state = self._encoder(self._heard[[word]], state)
            outputs.append(output)
        memory = np.concatenate(outputs)
        keys = self._keys(memory) if self._keys else None

        def step(words: np.ndarray, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            output, states = self._decoder(self._said[words], states)
            if keys is not None:
                output = np.hstack([output, np.exp(_log_softmax(output @ keys.T)) @ memory])
            return _log_softmax(self._next(np.tanh(self._mix(output)))), states

        return step, state


class _Cell:
    """A GRU or an LSTM, with Keras's order of gates. An LSTM's two states lie side by side."""

    def __init__(self, kernel: np.ndarray, recurrent_kernel: np.ndarray, bias: np.ndarray):
        self._kernel, self._recurrent, self._bias = kernel, recurrent_kernel, bias
        self._units = len(recurrent_kernel)
        self._is_lstm = kernel.shape[1] == 4 * self._units

    def blank(self) -> np.ndarray:
        return np.zeros((1, self._units * (2 if self._is_lstm else 1)), np.float32)

    def __call__(self, inputs: np.ndarray, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        new, old = inputs @ self._kernel, state[:, : self._units] @ self._recurrent
        if self._is_lstm:
            let_in, keep, candidate, let_out = np.hsplit(new + old + self._bias, 4)
            carry = _sigmoid(keep) * state[:, self._units :] + _sigmoid(let_in) * np.tanh(candidate)
            output = _sigmoid(let_out) * np.tanh(carry)
            return output, np.hstack([output, carry])
        new, old, gates = new + self._bias[0], old + self._bias[1], 2 * self._units
        keep, reset = np.hsplit(_sigmoid(new[:, :gates] + old[:, :gates]), 2)
        output = keep * state + (1 - keep) * np.tanh(new[:, gates:] + reset * old[:, gates:])
        return output, output


def _dense(name: str, arrays: Arrays) -> Callable[[np.ndarray], np.ndarray]:
    kernel, bias = arrays[f"{name}.kernel"], arrays[f"{name}.bias"]
    return lambda rows: rows @ kernel + bias


def _sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def _log_softmax(rows: np.ndarray) -> np.ndarray:
    rows = rows - rows.max(axis=1, keepdims=True)
    return rows - np.log(np.exp(rows).sum(axis=1, keepdims=True))
