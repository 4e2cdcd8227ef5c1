"""The default: the kernel ridge model over TF-IDF and the encoder ranks the intents itself."""

from faqbot.classify.backends import Backend

BACKEND = Backend(uses_encoder=True)
