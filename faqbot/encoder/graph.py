"""Writes ONNX graphs, straight in ONNX Runtime's fused int8 operators."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

FLOAT, INTEGER = TensorProto.FLOAT, TensorProto.INT64
_FUSED = {"DynamicQuantizeMatMul", "FastGelu", "Gelu", "QAttention"}
# Seven bits: with eight, processors without VNNI overflow as they add two products.
_LARGEST_WEIGHT = 64


def quantise(matrix: np.ndarray, largest: int = _LARGEST_WEIGHT) -> tuple[np.ndarray, np.ndarray]:
    """int8 rows, and the scale of each."""
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-12) / largest
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


class Graph:
    """Values are names; an array given in place of one becomes a constant."""

    def __init__(self) -> None:
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        return self.add_many(operator, 1, *inputs, **attributes)[0]

    def add_many(
        self, operator: str, count: int, *inputs: str | np.ndarray, **attributes: Any
    ) -> list[str]:
        outputs = [f"{operator}{len(self._nodes)}_{n}" for n in range(count)]
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        domain = "com.microsoft" if operator in _FUSED else ""
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def dense(self, value: str, weight: np.ndarray, bias: np.ndarray) -> str:
        """A linear layer in int8. `weight` is [outputs, inputs], as PyTorch keeps it."""
        rows, scales = quantise(weight)
        return self.add("DynamicQuantizeMatMul", value, rows.T, scales, "", bias)

    def serialised(self, result: str) -> bytes:
        """The graph, with `result`, which its last node gives, as the output "out"."""
        last = self._nodes[-1].output
        last[list(last).index(result)] = "out"
        out = helper.make_tensor_value_info("out", FLOAT, None)
        graph = helper.make_graph(self._nodes, "faqbot", self._inputs, [out], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, ir_version=8, opset_imports=opsets).SerializeToString()

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name
