"""A transformer checkpoint of the BERT family, run as int8 by ONNX Runtime."""

from faqbot.encoder.loader import load_encoder
from faqbot.encoder.model import Encoder

__all__ = ["Encoder", "load_encoder"]
