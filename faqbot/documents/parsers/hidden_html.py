"""The text that a page's reader never sees, told from that which folds out at a click."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from cssselect2 import ElementWrapper

from faqbot.documents.parsers.css import Styles
from faqbot.documents.parsers.layout import tidy
from faqbot.documents.passages import QUESTION_MARKS

_INHERITED = ("visibility", "font-size")  # an element inside may set these back
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_OPENERS = ("button", "summary", "dt", "label")
_FOLDING_NAME = re.compile(
    r"accordion|collaps|toggle|(?<![a-z])(tabs?|tab(content|panel?)|answer)(?![a-z])", re.IGNORECASE
)
_WORD = re.compile(r"[\w-]+")
_CONTROLS = (
    "//@aria-controls | //label/@for | //@onclick | //@href[starts-with(., '#')]"
    " | //script/text()"
    " | //@*[starts-with(name(), 'data-')][contains(name(), 'target') or contains(name(), 'tab')]"
)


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
        self._styles = Styles(root)
        self._controlled = {
            word for value in root.xpath(_CONTROLS) for word in _WORD.findall(value)
        }
        self._has_script = bool(root.xpath("//script | //@onclick"))

    def hidden_in(self, parent: ElementWrapper, inherited: dict[str, bool]) -> Iterator[Hidden]:
        for wrapper in parent.iter_children():
            element, own = wrapper.etree_element, self._styles.hiding(wrapper)
            if element.get("hidden", "until-found").lower() != "until-found":
                own["display"] = True
            # A page that is hidden whole is waiting for its script.
            if any(own.values()) and (element.tag == "body" or self._folds_out(element)):
                own = {}
            if any(hides for name, hides in own.items() if name not in _INHERITED):
                yield Hidden(element, whole=True)
                continue
            passed_on = inherited | own
            if any(passed_on.values()):
                yield Hidden(element, whole=False)
            yield from self.hidden_in(wrapper, passed_on)

    def _folds_out(self, element: Any) -> bool:
        """Tabs and the answers of an FAQ page are hidden only until they are clicked."""
        if element.get("id") in self._controlled or _is_named_to_fold(element):
            return True
        if element.get("role") in ("tabpanel", "region") or element.get("aria-labelledby"):
            return True
        opener = element.getprevious()
        if opener is None:
            return False
        if any(map(_is_clickable, (opener, *opener[:3]))):
            return True
        # A heading that would otherwise have nothing under it.
        following = element.getnext()
        ends_section = following is None or following.tag in (*_HEADINGS, "script")
        is_heading = any(one.tag in _HEADINGS for one in (opener, *opener[:3]))
        if is_heading and ends_section and self._has_script:
            return True
        return tidy(opener.text_content()).endswith(QUESTION_MARKS)


def _is_named_to_fold(element: Any) -> bool:
    names = f"{element.get('id', '')} {element.get('class', '')}"
    return bool(_FOLDING_NAME.search(names)) or "accordion" in element.getparent().get("class", "")


def _is_clickable(element: Any) -> bool:
    has_action = any(name in element.attrib for name in ("onclick", "aria-expanded"))
    is_button = element.get("role") == "button" or element.get("href", "").startswith("#")
    return element.tag in _OPENERS or has_action or is_button
