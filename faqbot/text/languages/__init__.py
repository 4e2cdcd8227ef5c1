"""The languages with a pack of their own: each is a folder here, named by its code."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from faqbot.text.language import Language, base_code
from faqbot.text.languages.generic import generic

LANGUAGES: dict[str, Language] = {
    folder.name: import_module(f"{__name__}.{folder.name}").LANGUAGE
    for folder in iter_modules(__path__)
    if folder.ispkg
}


def language_for(code: str) -> Language:
    return LANGUAGES.get(base_code(code)) or generic(base_code(code))


def off_topic_examples(code: str) -> list[str]:
    """Odd questions in common frames. They teach that "how do I…" alone asks for no intent."""
    file = Path(__file__).parent / base_code(code) / "off_topic.txt"
    return file.read_text("utf-8").splitlines() if file.is_file() else []
