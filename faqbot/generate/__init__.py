"""Small talk from a sequence-to-sequence network: trained with Keras, served with NumPy."""

from faqbot.generate.loading import load_talker, save_talker
from faqbot.generate.talker import Talker

__all__ = ["Talker", "load_talker", "save_talker"]
