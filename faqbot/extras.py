"""Imports Keras, which only training needs."""

import os
from typing import Any


def quiet_keras() -> Any:
    """Keras on TensorFlow, without TensorFlow's notices."""
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    import keras

    return keras
