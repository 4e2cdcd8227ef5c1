"""What a page's own styles say about whether each of its elements shows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import tinycss2
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list

# Height is not among these: it is what folding starts from.
_HIDING_VALUES = {
    "display": ("none",),
    "content-visibility": ("hidden",),
    "visibility": ("hidden", "collapse"),
    "font-size": (0,),
    "opacity": (0,),
}
_OFFSETS = ("left", "right", "top")  # these move only what has a `position`
_SHIFTS = (*_OFFSETS, "margin-left", "margin-top", "text-indent")
_OFF_SCREEN = {"px": -999, "pt": -999, "em": -99, "rem": -99, "vw": -100, "vh": -100}
_SWITCHES = ("position", "animation", "animation-name", "transition")
_USER_STATE = re.compile(r":(checked|target|hover|active|focus(-within|-visible)?)")
_STATE = re.compile(
    rf"{_USER_STATE.pattern}"
    r"|\.(?!no[-_])(.*[-_])?(open(ed)?|active|shown?|expanded|visible|current|selected|collapsed|closed)"
    r"|\.in|\[(open|aria-(expanded|selected)|data-state)\b.*"
)
_ANY_STATE = ":not(.faqbot-no-such-class)"  # matches all, and is as specific as what it replaces


class _Declaration(NamedTuple):
    name: str
    hides: bool  # or, for a switch, that it is on
    important: bool


class Styles:
    """A rule for a state or a screen size, such as `.open` or `:checked`, can show but not hide.

    Without a script no class changes, so a rule such as `.closed` hides for good.
    """

    def __init__(self, root: Any, has_script: bool):
        self._has_script = has_script
        self._matcher = Matcher()
        for sheet in root.xpath("//style[not(ancestor::noscript or ancestor::template)]"):
            rules = tinycss2.parse_stylesheet(sheet.text or "")
            self._add_for_media(sheet.get("media", ""), rules, "", True)

    def hiding(self, element: ElementWrapper) -> dict[str, bool]:
        """Whether each property that is set on the element hides it."""
        matches = self._matcher.match(element)  # the least specific first
        found = [
            d for _, _, pseudo_element, listed in matches if not pseudo_element for d in listed
        ]
        if style := element.etree_element.get("style"):
            found += _declarations(tinycss2.parse_blocks_contents(style))
        cascade = sorted(found, key=lambda declaration: declaration.important)
        hiding = {declaration.name: declaration.hides for declaration in cascade}
        on = {name for name in _SWITCHES if hiding.pop(name, False)}
        if on & {"animation", "animation-name"} or ("transition" in on and self._has_script):
            idle: tuple[str, ...] = ("opacity", *_SHIFTS)  # it fades or slides in
        else:
            idle = () if "position" in on else _OFFSETS
        return {name: hides for name, hides in hiding.items() if name not in idle}

    def _add_for_media(self, media: str, rules: list[Any], parent: str, always: bool) -> None:
        queries = {query.strip().removeprefix("only ") for query in media.lower().split(",")}
        if not all(query.startswith("print") for query in queries):
            on_every_screen = not queries.isdisjoint(("", "all", "screen"))
            self._add(rules, parent, always and on_every_screen)

    def _add(self, rules: list[Any], parent: str, always: bool) -> None:
        if parent and (declarations := _declarations(rules)):
            kept = [d for d in declarations if always or not d.hides or d.name in _SWITCHES]
            with suppress(SelectorError):  # a browser skips what it does not know too
                for selector in compile_selector_list(parent):
                    self._matcher.add_selector(selector, kept)
        for rule in rules:
            if not getattr(rule, "content", None):
                continue
            inner = tinycss2.parse_blocks_contents(rule.content)
            if rule.type == "qualified-rule":
                for tokens in _selectors(rule.prelude):
                    self._add_rule(tokens, inner, parent, always)
            elif rule.lower_at_keyword == "media":
                self._add_for_media(tinycss2.serialize(rule.prelude), inner, parent, always)
            elif rule.lower_at_keyword in ("layer", "supports", "container"):
                self._add(inner, parent, always and rule.lower_at_keyword != "container")

    def _add_rule(self, tokens: list[Any], inner: list[Any], parent: str, always: bool) -> None:
        selector = _in_any_state(tokens)
        is_plain = _ANY_STATE not in selector
        if _names_its_element(selector):
            self._add(inner, _nested(selector, parent), always and is_plain)
        elif _names_its_element(on_action := _in_any_state(tokens, _USER_STATE)):
            self._add(inner, _nested(on_action, parent), False)
        if is_plain or self._has_script:
            return
        written = tinycss2.serialize(tokens).strip()
        # `:not(.open)` names the state that shows the element.
        if not _USER_STATE.search(written) and ":not(" not in written:
            flat = [one for one in inner if one.type == "declaration"]
            self._add(flat, _nested(written, parent), always)


def _declarations(parsed: list[Any]) -> list[_Declaration]:
    found = []
    for one in parsed:
        if one.type == "declaration" and one.lower_name in (*_HIDING_VALUES, *_SHIFTS, *_SWITCHES):
            token = tinycss2.parse_one_component_value(one.value, skip_comments=True)
            value = getattr(token, "lower_value", getattr(token, "value", None))
            if value not in ("inherit", "unset"):
                hides = _hides(one.lower_name, value, getattr(token, "lower_unit", ""))
                found.append(_Declaration(one.lower_name, hides, one.important))
    return found


def _hides(name: str, value: Any, unit: str) -> bool:
    if name in _SHIFTS:
        return unit in _OFF_SCREEN and value <= _OFF_SCREEN[unit]
    if name in _SWITCHES:
        return value not in ("none", "static", "initial")
    return value in _HIDING_VALUES[name]


def _selectors(prelude: list[Any]) -> Iterator[list[Any]]:
    tokens: list[Any] = []
    for token in prelude:
        if token == ",":
            yield tokens
            tokens = []
        else:
            tokens.append(token)
    yield tokens


def _in_any_state(tokens: list[Any], state: re.Pattern[str] = _STATE) -> str:
    parts: list[str] = []
    for token in tokens:
        text = token.serialize()
        if parts and parts[-1] in (".", ":"):
            text = parts.pop() + text
        has_state = token.type == "function" and _ANY_STATE in _in_any_state(token.arguments, state)
        parts.append(_ANY_STATE if has_state or state.fullmatch(text) else text)
    return "".join(parts).strip()


def _names_its_element(selector: str) -> bool:
    """`.open` in any state would be every element."""
    return bool(re.split(r"[\s>+~]", selector)[-1].replace(_ANY_STATE, ""))


def _nested(selector: str, parent: str) -> str:
    if not parent:
        return selector
    return (selector if "&" in selector else f"& {selector}").replace("&", f":is({parent})")
