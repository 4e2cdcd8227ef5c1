"""The web chat's browser files, which the server and the studio both serve."""

import json
from pathlib import Path

from flask import Blueprint, Response, request

from faqbot.text.languages import LANGUAGES

STATIC = Path(__file__).with_name("static")

_LABELS = {
    code: {
        **LANGUAGES["en"].chat_labels,
        **language.chat_labels,
        "direction": "rtl" if language.right_to_left else "ltr",
    }
    for code, language in LANGUAGES.items()
    if language.chat_labels
}


def static_routes(prefix: str) -> Blueprint:
    routes = Blueprint("web_chat", __name__, STATIC, prefix)
    labels = f"export default {json.dumps(_LABELS)};"
    routes.add_url_rule(f"{prefix}/languages.js", "languages", lambda: _script(labels))
    return routes


def embed_script() -> Response:
    titles = json.dumps({code: labels["title"] for code, labels in _LABELS.items()})
    source = (STATIC / "embed.js").read_text(encoding="utf-8")
    return _script(source.replace("const names = {};", f"const names = {titles};"))


def _script(source: str) -> Response:
    response = Response(source, mimetype="text/javascript", headers={"Cache-Control": "no-cache"})
    response.add_etag()
    response.make_conditional(request)
    return response
