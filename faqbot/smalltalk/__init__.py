"""Small talk from a sequence-to-sequence network: trained with Keras, served with NumPy."""

from faqbot.smalltalk.generator import Generator
from faqbot.smalltalk.saved_model import load_generator, save_generator

__all__ = ["Generator", "load_generator", "save_generator"]
