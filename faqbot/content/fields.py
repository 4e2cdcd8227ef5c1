"""Checks the fields of an entry, and makes an Intent of them."""

from typing import Any

from faqbot.content import limits
from faqbot.content.entries import Entry, Source, TagMaker, in_sheet
from faqbot.content.keys import BUTTON_SPELLINGS
from faqbot.content.languages import language_code
from faqbot.content.lenient_json import texts
from faqbot.content.markup import PLACEHOLDER, one_line, pattern_text, plain_text, safe_link
from faqbot.content.schema import Button, Finding, Intent
from faqbot.errors import FaqbotError
from faqbot.privacy import was_masked

MAX_PATTERN_LENGTH = 5000
_YES = ("true", "yes", "y", "x", "1", "sì", "si", "vero", "wahr", "vrai", "نعم", "አዎ")
_NO = ("false", "no", "n", "0", "", "none", "falso", "falsch", "faux", "لا", "አይ")
_KINDS = {bool: "true or false", int: "a number", float: "a number", dict: "an object"}


def flag(value: object) -> bool | None:
    word = str(value).strip().casefold()
    return True if word in _YES else False if word in _NO else None


class Fields:
    def __init__(self, entry: Entry, source: Source):
        self.entry, self.source = entry, source
        self.file = entry.file or source.file
        self.tag = ""
        self.tag = self._text("tag")

    def intent(self, tags: TagMaker) -> Intent | None:
        """None for a stub. The language is empty unless the file names it."""
        patterns, responses = self._patterns(), self._responses()
        if not self.tag:
            if not patterns:
                self._warn("stub", "tag", "has no tag and no patterns, and is left out. Remove it.")
                return None
            self.tag = tags.tag(patterns[0], responses or patterns)
            self.entry.merges_quietly = True
        context_filter, context_set = self._contexts()
        return Intent(
            tag=self.tag,
            language=language_code(self._text("language"), self.file, self._at("language")),
            patterns=patterns,
            responses=responses,
            title=self._text("title"),
            buttons=self._buttons(),
            context_filter=context_filter,
            context_set=context_set,
            fallback=self._flag("fallback"),
            handoff=self._flag("handoff"),
            small_talk=self._flag("small_talk"),
            file=self.file,
            line=self.entry.line,
            taught=self._taught(patterns),
        )

    def _patterns(self) -> tuple[str, ...]:
        written = self._texts("patterns", self.entry.fields.get("patterns"))
        if any(len(pattern) > MAX_PATTERN_LENGTH for pattern in written):
            problem = f"has a pattern of over {MAX_PATTERN_LENGTH} characters. Shorten it."
            raise self._error("patterns", problem)
        patterns = dict.fromkeys(map(pattern_text, written))
        if "" in patterns:
            del patterns[""]
            self._warn("blank-pattern", "patterns", "has a blank pattern, left out. Remove it.")
        return tuple(patterns)

    def _taught(self, patterns: tuple[str, ...]) -> tuple[str, ...]:
        """The first release listed none, but a masked pattern can only be an asker's."""
        fields = self.entry.fields
        masked = filter(was_masked, texts(fields.get("patterns")))
        taught = set(map(pattern_text, [*texts(fields.get("taught")), *masked]))
        return tuple(pattern for pattern in patterns if pattern in taught)

    def _responses(self) -> tuple[str, ...]:
        written = self._texts("responses", self.entry.fields.get("responses"))
        limits.RESPONSE.check(max(map(len, written), default=0), self.file)
        responses = tuple(dict.fromkeys(filter(None, map(plain_text, written))))
        words = [word for text in responses for word in text.split(" ") if "://" not in word]
        if placeholder := PLACEHOLDER.search(" ".join(words)):
            problem = f"has the placeholder {placeholder[0]}, which is sent as it is. Reword it."
            self._warn("placeholder", "responses", problem)
        return responses

    def _contexts(self) -> tuple[tuple[str, ...], str | None]:
        fields = self.entry.fields
        needs, sets = fields.get("context_filter"), fields.get("context_set")
        if isinstance(both := fields.get("context"), dict):
            needs = needs or both.get("in")
            if sets is None:
                sets = both.get("out") or ("" if flag(both.get("clear")) else None)
        names = self._names("context_set", sets)
        if len(names) > 1:
            problem = f'sets several contexts, but only "{names[0]}" counts. Keep one.'
            self._warn("several-contexts", "context_set", problem)
        return self._names("context_filter", needs), None if sets is None else "".join(names[:1])

    def _buttons(self) -> tuple[Button, ...]:
        written = self.entry.fields.get("buttons") or []
        buttons = map(self._button, written if isinstance(written, list) else [written])
        return tuple(dict.fromkeys(filter(None, buttons)))

    def _button(self, written: Any) -> Button | None:
        if isinstance(written, str):
            written = {"url" if safe_link(written) else "tag": written}
        if not isinstance(written, dict):
            raise self._error(
                "buttons", 'has a button that is not {"title": …, "url" or "tag": …}.'
            )
        values = list(written.values())
        parts = {
            name: "".join(self._names("buttons", values[places[0]])[:1])
            for name, places in BUTTON_SPELLINGS.match(list(written)).items()
        }
        title, url, tag = (parts.get(name, "") for name in ("title", "url", "tag"))
        if link := safe_link(url):
            return Button(title or link, url=link)
        if tag and not url:
            return Button(title, tag=tag)
        cause = "is no http(s), mailto or tel link" if url else 'has neither "url" nor "tag"'
        self._warn(
            "bad-button", "buttons", f'has a button "{title}" that {cause}, left out. Mend it.'
        )
        return None

    def _flag(self, name: str) -> bool:
        value = flag(self.entry.fields.get(name))
        if value is None:
            raise self._error(name, f'has a "{name}" that is neither true nor false. Write one.')
        return value

    def _text(self, name: str) -> str:
        value = self.entry.fields.get(name)
        if isinstance(value, list) and len(value) <= 1:
            value = value[0] if value else None
        if isinstance(value, list | dict | bool):
            raise self._error(name, f'has a "{name}" that is not one text. Write it in quotes.')
        return "" if value is None else one_line(str(value))

    def _names(self, name: str, value: Any) -> tuple[str, ...]:
        texts = self._texts(name, str(value) if type(value) is int else value)
        return tuple(dict.fromkeys(filter(None, map(one_line, texts))))

    def _texts(self, name: str, value: Any) -> list[str]:
        if value is None:
            return []
        if isinstance(value, str) or (name == "responses" and isinstance(value, dict)):
            value = [value]
        if not isinstance(value, list):
            problem = f'has "{name}" as {_KINDS[type(value)]}, not text or a list of text.'
            raise self._error(name, f'{problem} Write "{name}": ["…", "…"].')
        texts = [str(item) for item in value if type(item) in (str, int, float)]
        if len(texts) < len(value):
            problem = f'has an item in "{name}" that is not text, left out. Write it in quotes.'
            self._warn("not-text", name, problem)
        return texts

    def _at(self, name: str) -> int | None:
        return self.entry.lines.get(name, self.entry.line)

    def _about(self, problem: str) -> str:
        who = f'"{self.tag}"' if self.tag else "this intent"
        return in_sheet(self.entry.sheet, f"{who} {problem}")

    def _warn(self, kind: str, name: str, problem: str) -> None:
        finding = Finding(kind, self._about(problem), self.file, self._at(name), self.tag or None)
        self.source.findings.append(finding)

    def _error(self, name: str, problem: str) -> FaqbotError:
        return FaqbotError(self._about(problem), self.file, self._at(name))
