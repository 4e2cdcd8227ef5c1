import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent

# Kept between runs, because the encoder takes a while to download and build.
os.environ.setdefault("FAQBOT_CACHE_DIR", str(ROOT / ".faqbot" / "test-cache"))

HIDE_EXTRAS = """
from importlib.machinery import PathFinder

hidden, find = {"tensorflow", "keras", "torch", "transformers", "nltk"}, PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in hidden else find(name, *rest)
"""

LIBRARY = [
    {
        "tag": "hours",
        "patterns": ["When are you open?", "What time do you close?", "Are you open on Sunday?"],
        "responses": ["We are open from 9 to 18."],
    },
    {
        "tag": "card",
        "patterns": ["How do I get a card?", "I want to be a member", "How can I join?"],
        "responses": ["Bring a photo ID to the desk."],
    },
    {
        "tag": "fines",
        "patterns": ["How much is the late fee?", "My book is overdue", "Where do I pay a fine?"],
        "responses": ["A late book costs 20 cents a day."],
    },
]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI: {report.longrepr}"
    return report


@pytest.fixture
def make_bot(tmp_path):
    """Writes a bot folder: intents (a small library's by default), and any other files."""

    def make(intents=LIBRARY, files=None):
        folder = tmp_path / "bot"
        written = {"intents/bot.json": json.dumps({"intents": intents})} if intents else {}
        for name, text in (written | (files or {})).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    return make


@pytest.fixture(scope="session")
def cli():
    """Runs the real command in a process of its own."""

    def run(*arguments, stdin="", env=None, cwd=None):
        return subprocess.run(
            [sys.executable, "-m", "faqbot", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            cwd=cwd,
        )

    return run


@pytest.fixture(scope="session")
def without_extras(tmp_path_factory):
    """The environment of a process, and of its children, in which no extra is installed."""
    folder = tmp_path_factory.mktemp("without-extras")
    (folder / "sitecustomize.py").write_text(HIDE_EXTRAS)
    return {"PYTHONPATH": str(folder)}
