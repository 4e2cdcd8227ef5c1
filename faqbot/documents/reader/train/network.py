"""The reader's head in PyTorch, and the same as an ONNX graph."""

import numpy as np
import torch
from torch import Tensor, nn

from faqbot.encoder.graph import FLOAT, Graph

LARGEST_STATE = 5.0  # in standard deviations
_WIDTH = 192
_NEVER = -1e4


class Network(nn.Module):
    def __init__(
        self,
        state_width: int,
        feature_count: int,
        bilstm: bool = True,
        highway: bool = True,
        dropout: float = 0.2,
    ):
        super().__init__()
        self.dropout = dropout
        self.from_states = nn.Linear(state_width, _WIDTH)
        self.from_matches = nn.Linear(feature_count, _WIDTH)
        self.encoder = _bilstm() if bilstm else None
        self.query = nn.Linear(_WIDTH, _WIDTH)
        self.gist = nn.Linear(_WIDTH, 1)
        self.fuse = nn.Linear(4 * _WIDTH, _WIDTH)
        self.decoder = _bilstm() if bilstm else None
        self.gate = nn.Linear(_WIDTH, _WIDTH) if highway else None
        self.transform = nn.Linear(_WIDTH, _WIDTH) if highway else None
        self.ends = nn.Linear(_WIDTH, 2)
        self.absent = nn.Linear(2 * _WIDTH, 2)

    def forward(self, states: Tensor, matches: Tensor) -> Tensor:
        """[batch, tokens, 2]: start and end logits. The first token's stand for "not here"."""
        outside_question = (1 - matches[:, None, :, 0]) * _NEVER
        hidden = nn.functional.relu(
            self.from_states(self._drop(states)) + self.from_matches(matches)
        )
        if self.encoder:
            hidden = hidden + self.encoder(self._drop(hidden))[0]
        scores = self.query(hidden) @ hidden.mT / _WIDTH**0.5
        attended = (scores + outside_question).softmax(-1) @ hidden
        gist = (self.gist(hidden).mT + outside_question).softmax(-1) @ hidden
        joined = torch.cat([hidden, attended, hidden * attended, hidden * gist], -1)
        hidden = hidden + nn.functional.relu(self.fuse(self._drop(joined)))
        if self.decoder:
            hidden = hidden + self.decoder(self._drop(hidden))[0]
        if self.gate and self.transform:
            gate = self.gate(hidden).sigmoid()
            hidden = hidden + gate * (nn.functional.relu(self.transform(hidden)) - hidden)
        hidden = self._drop(hidden)
        question = (hidden + outside_question.mT).amax(1, keepdim=True)
        absent = self.absent(torch.cat([hidden[:, :1], question], -1))
        return torch.cat([absent, self.ends(hidden[:, 1:])], 1)

    def _drop(self, values: Tensor) -> Tensor:
        """One mask for all of a text's tokens, which is also far quicker to draw."""
        mask = values.new_ones(len(values), 1, values.shape[-1])
        return values * nn.functional.dropout(mask, self.dropout, self.training)


def _bilstm() -> nn.LSTM:
    return nn.LSTM(_WIDTH, _WIDTH // 2, bidirectional=True, batch_first=True)


def export(network: Network, mean: np.ndarray, deviation: np.ndarray) -> bytes:
    """`Network.forward` for one text, whose states are not yet standardised.

    Written out, because the graph from `torch.onnx` serves 5 to 13% more slowly.
    """
    graph = Graph()
    add, saved = graph.add, {k: v.float().numpy() for k, v in network.state_dict().items()}

    def number(value: float) -> np.ndarray:
        return np.array(value, np.float32)

    def linear(name: str, value: str) -> str:
        return add("Gemm", value, saved[f"{name}.weight"], saved[f"{name}.bias"], transB=1)

    def with_bilstm(name: str, value: str) -> str:
        def both_ways(part: str) -> np.ndarray:
            gates = [np.split(saved[f"{name}.{part}_l0{way}"], 4) for way in ("", "_reverse")]
            return np.stack([np.concatenate([i, o, f, c]) for i, f, c, o in gates])

        bias = np.concatenate([both_ways("bias_ih"), both_ways("bias_hh")], axis=1)
        steps = add("Unsqueeze", value, np.array([1]))
        weights = both_ways("weight_ih"), both_ways("weight_hh"), bias
        out = add("LSTM", steps, *weights, hidden_size=_WIDTH // 2, direction="bidirectional")
        return add("Add", value, add("Reshape", out, np.array([-1, _WIDTH])))

    def over_question(scores: str, value: str) -> str:
        weights = add("Softmax", add("Add", scores, add("Transpose", outside_question)))
        return add("MatMul", weights, value)

    def rows(value: str, start: int, end: int, axis: int = 0) -> str:
        return add("Slice", value, np.array([start]), np.array([end]), np.array([axis]))

    states = graph.input("states", FLOAT, "tokens", len(mean))
    matches = graph.input("clues", FLOAT, "tokens", network.from_matches.in_features)
    outside_question = add(
        "Mul", add("Sub", number(1), rows(matches, 0, 1, axis=1)), number(_NEVER)
    )
    states = add("Mul", add("Sub", states, mean), 1 / deviation)
    states = add("Clip", states, number(-LARGEST_STATE), number(LARGEST_STATE))
    projected = graph.dense(states, saved["from_states.weight"], saved["from_states.bias"])
    hidden = with_bilstm(
        "encoder", add("Relu", add("Add", projected, linear("from_matches", matches)))
    )
    scores = add("Gemm", linear("query", hidden), hidden, transB=1, alpha=_WIDTH**-0.5)
    attended = over_question(scores, hidden)
    gist = over_question(add("Transpose", linear("gist", hidden)), hidden)
    products = add("Mul", hidden, attended), add("Mul", hidden, gist)
    fused = add("Relu", linear("fuse", add("Concat", hidden, attended, *products, axis=1)))
    hidden = with_bilstm("decoder", add("Add", hidden, fused))
    change = add("Sub", add("Relu", linear("transform", hidden)), hidden)
    hidden = add("Add", hidden, add("Mul", add("Sigmoid", linear("gate", hidden)), change))
    question = add("ReduceMax", add("Add", hidden, outside_question), axes=[0])
    absent = linear("absent", add("Concat", rows(hidden, 0, 1), question, axis=1))
    ends = linear("ends", rows(hidden, 1, 2**31))
    return graph.serialised(add("Concat", absent, ends, axis=0))
