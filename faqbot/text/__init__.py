"""Text in any language: one pack per language, a generic one, and language detection."""

from faqbot.text.detection import detect_language
from faqbot.text.pack import Pack
from faqbot.text.registry import fingerprint, pack_for
from faqbot.text.scripts import script_of

__all__ = ["Pack", "detect_language", "fingerprint", "pack_for", "script_of"]
