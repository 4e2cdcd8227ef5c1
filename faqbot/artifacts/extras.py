"""The libraries that only training needs, and the default install lacks."""

import os
from importlib.util import find_spec
from typing import Any

from faqbot.errors import FaqbotError


def require_extra(extra: str, module: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise FaqbotError(
            f'{purpose} needs the "{extra}" extra. '
            f'In a clone of faqbot, run: pip install ".[{extra}]"'
        )


def quiet_keras() -> Any:
    """Keras on TensorFlow, without TensorFlow's notices."""
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    import keras

    return keras
