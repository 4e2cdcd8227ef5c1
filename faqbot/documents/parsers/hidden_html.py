"""The text that a page's reader never sees, told from that which folds out at a click."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cssselect2 import ElementWrapper

from faqbot.documents.parsers.css import Styles
from faqbot.documents.parsers.layout import tidy
from faqbot.text.characters import QUESTION_MARKS

_INHERITED = ("visibility", "font-size")  # an element inside may set these back
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_OPENERS = ("summary", "dt", "label")
_SIBLINGS_SEEN = 10
_FOLDING_NAME = re.compile(
    r"accordion|collaps|toggle|(?<![a-z])(tabs?|tab(content|panel?)|answer)(?![a-z])", re.IGNORECASE
)
_WORD = re.compile(r"[\w-]+")
_CONTROLS = (
    "//@aria-controls | //label/@for | //@onclick | //@href[starts-with(., '#')]"
    " | //@*[starts-with(name(), 'data-')][contains(name(), 'target') or contains(name(), 'tab')]"
)
_SCRIPTS = "//script[not(contains(@type, 'json'))]"
_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|(["'`])((?:\\.|(?!\1)[^\\\n])*+)\1?""", re.DOTALL
)
_ID_IN_SELECTOR = re.compile(r"#([\w-]+)")

_Styled = tuple[ElementWrapper, dict[str, bool]]  # with whether each of its properties hides it


class Hidden(NamedTuple):
    element: Any
    whole: bool  # or only its own text, and not the elements in it

    def take_out(self) -> str:
        element = self.element
        if self.whole:
            element.drop_tree()
            return element.text_content()
        text = "".join(element.xpath("text()"))
        element.text = None
        for child in element:
            child.tail = None
        return text

    def __str__(self) -> str:
        """Its tag, and not its text: this is logged."""
        attributes = self.element.items()
        names = (f' {key}="{value[:40]}"' for key, value in attributes if key in ("id", "class"))
        return f"<{self.element.tag}{''.join(names)}>"


def hidden_parts(root: Any) -> list[Hidden]:
    return list(_Page(root).hidden_in(ElementWrapper.from_html_root(root), {}))


class _Page:
    def __init__(self, root: Any):
        self._has_script = bool(root.xpath(f"{_SCRIPTS} | //@onclick"))
        self._styles = Styles(root, self._has_script)
        self._controlled = {
            word for value in root.xpath(_CONTROLS) for word in _WORD.findall(value)
        }
        for script in root.xpath(f"{_SCRIPTS}/text()"):
            self._controlled.update(_ids_in(script))

    def hidden_in(self, parent: ElementWrapper, inherited: dict[str, bool]) -> Iterator[Hidden]:
        children = [(wrapper, self._hiding(wrapper)) for wrapper in parent.iter_children()]
        for after, (wrapper, own) in enumerate(children, 1):
            element, following = wrapper.etree_element, children[after : after + _SIBLINGS_SEEN]
            # A page that is hidden whole is waiting for its script.
            if any(own.values()) and (element.tag == "body" or self._folds_out(element, following)):
                own = {}
            if any(hides for name, hides in own.items() if name not in _INHERITED):
                yield Hidden(element, whole=True)
                continue
            passed_on = inherited | own
            if any(passed_on.values()):
                yield Hidden(element, whole=False)
            yield from self.hidden_in(wrapper, passed_on)

    def _hiding(self, wrapper: ElementWrapper) -> dict[str, bool]:
        own = self._styles.hiding(wrapper)
        if wrapper.etree_element.get("hidden", "until-found").lower() != "until-found":
            own["display"] = True
        return own

    def _folds_out(self, element: Any, following: Sequence[_Styled]) -> bool:
        """Tabs and the answers of an FAQ page are hidden only until they are clicked."""
        if element.get("id") in self._controlled or element.get("role") == "tabpanel":
            return True
        if any(map(_is_button, _with_first_children(element.getprevious()))):
            return True
        return self._has_script and _seems_to_fold(element, following)


def _ids_in(script: str) -> Iterator[str]:
    """A script names an element in a string: "fees", or "#fees p"."""
    for found in _COMMENT_OR_STRING.finditer(script):
        if string := found[2]:
            yield string
            yield from _ID_IN_SELECTOR.findall(string)


def _seems_to_fold(element: Any, following: Sequence[_Styled]) -> bool:
    """Guesses at what a script does."""
    if _is_named_to_fold(element):
        return True
    if element.get("role") == "region" or element.get("aria-labelledby"):
        return True
    opener = element.getprevious()
    if opener is None:
        return False
    if any(map(_may_be_clicked, _with_first_children(opener))):
        return True
    # A heading or a question that would otherwise have nothing under it.
    return _heads_an_answer(opener) and not _answer_follows(element, following)


def _answer_follows(element: Any, following: Sequence[_Styled]) -> bool:
    if tidy(element.tail or ""):
        return True
    for wrapper, own in following:
        sibling = wrapper.etree_element
        is_shown = not any(own.values()) and sibling.tag not in ("script", "style")
        if is_shown and tidy(sibling.text_content()):
            return not _heads_an_answer(sibling)
    return False


def _heads_an_answer(element: Any) -> bool:
    is_heading = any(one.tag in _HEADINGS for one in _with_first_children(element))
    return is_heading or tidy(element.text_content()).endswith(QUESTION_MARKS)


def _with_first_children(element: Any) -> tuple[Any, ...]:
    return () if element is None else (element, *element[:3])


def _is_named_to_fold(element: Any) -> bool:
    names = f"{element.get('id', '')} {element.get('class', '')}"
    return bool(_FOLDING_NAME.search(names)) or "accordion" in element.getparent().get("class", "")


def _is_button(element: Any) -> bool:
    has_action = any(name in element.attrib for name in ("onclick", "aria-expanded"))
    return has_action or "button" in (element.tag, element.get("role"))


def _may_be_clicked(element: Any) -> bool:
    """A link to "#top" opens only that, but one that leads nowhere is there for a script."""
    address = element.get("href", "")
    return element.tag in _OPENERS or address in ("#", "#!") or address.startswith("javascript:")
