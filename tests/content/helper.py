import json
from dataclasses import replace

from faqbot.content import load_content

HOURS = {"tag": "hours", "patterns": ["When are you open?"], "responses": ["From nine."]}


def write(folder, name, written):
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(written, str | bytes):
        written = json.dumps(written, indent=1, ensure_ascii=False)
    file.write_bytes(written if isinstance(written, bytes) else written.encode())
    return file


def load(folder, written, name="bot.json"):
    return load_content(write(folder, name, written))


def intent(tag, *patterns, **fields):
    return {"tag": tag, "patterns": list(patterns), "responses": [f"{tag}!"]} | fields


def by_tag(content):
    return {found.tag: found for found in content.intents}


def kinds(findings):
    return [finding.kind for finding in findings]


def meaning(content):
    return [replace(found, file=None, line=None) for found in content.intents], content.texts
