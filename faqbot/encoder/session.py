"""ONNX Runtime, set up for many small runs in a small process."""

import os
from pathlib import Path
from typing import Any


def open_session(graph: Path | bytes) -> Any:
    """A session without threads of its own, so it never spins and survives a fork."""
    # Its builds report to Microsoft unless told not to, from a thread that crashes at exit.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Our graphs are saved with their operators already fused.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Each session would otherwise keep the memory of its longest input for ever.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
