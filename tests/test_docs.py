"""The docs' examples run, their links lead somewhere, and the references match the code."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from queue import SimpleQueue

import pytest
import requests

from docs import generate
from faqbot import Bot
from faqbot.settings import Settings
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def run_python(page, folder):
    code = "\n".join(blocks(page, "python"))
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_the_readme_examples_run(cli, tmp_path):
    readme = ROOT / "README.md"
    commands = re.findall(r"^\$ faqbot (.*)", "".join(blocks(readme, "console")), re.MULTILINE)
    assert [cli(*shlex.split(line), cwd=tmp_path).returncode for line in commands] == [0, 0, 0]
    assert run_python(readme, tmp_path).startswith("intent hours ")
    (tmp_path / "hours.json").write_text(blocks(readme, "json")[0], encoding="utf-8")
    assert Bot.load(tmp_path / "hours.json").reply("are you open on monday").tag == "hours"


def test_the_python_examples_run():
    assert run_python(ROOT / "docs/python.md", ROOT).startswith("intent housing")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    text = re.sub(r"```python.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    named = re.findall(r"[\w/]+\.py\b", text)
    assert [
        n for n in named if not (ROOT / n).exists() and not (ROOT / "faqbot" / n).exists()
    ] == []


def test_the_references_are_current():
    for path, text in generate.pages().items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is stale: run `make docs`."


def test_every_setting_has_a_description():
    assert [name for name, field in Settings.model_fields.items() if not field.description] == []


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """A folder with a copy of the package, changed as docs/extending.md says."""
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(ROOT / "faqbot", folder / "faqbot")
    for block in blocks(ROOT / "docs/extending.md", "python"):
        is_an_edit, name, code = re.fullmatch(r"# (in )?(\S+)\n(.*)", block, re.DOTALL).groups()
        file = folder / name
        file.parent.mkdir(exist_ok=True)
        with file.open("a" if is_an_edit else "x", encoding="utf-8") as source:
            source.write(code)
    return folder  # `python -m faqbot` finds the copy first when it runs here


def test_the_example_language_works(cli, extended, make_bot):
    patterns = ["Wie sind die Öffnungszeiten?", "Wann ist geöffnet?"]
    bot = make_bot([{"tag": "hours", "patterns": patterns, "responses": ["Von 9 bis 18 Uhr."]}])
    asked = "wie sind die Oeffnungszeiten\nWer gewann gestern?\n"
    done = cli("ask", "--bot", bot, "--backend", "nb", "--json", stdin=asked, cwd=extended)
    known, unknown = map(json.loads, done.stdout.splitlines())
    assert (known["tag"], known["confidence"], known["language"]) == ("hours", 1, "de")
    assert unknown["text"] == "Das weiß ich leider nicht."


def test_the_example_backend_works(cli, extended, make_bot):
    question = "how much is the fee for a late book"
    done = cli("ask", "--bot", make_bot(), "--backend", "centroid", question, cwd=extended)
    assert done.stdout == "A late book costs 20 cents a day.\n", done.stderr


@pytest.fixture
def gateway():
    """A fake SMS gateway: its address, and what it is sent."""
    sent = SimpleQueue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", sent
        server.shutdown()


def test_the_example_channel_works(extended, make_bot, gateway):
    url, sent = gateway
    command = [sys.executable, "-m", "faqbot", "serve", "--bot", make_bot(), "--backend", "nb"]
    env = os.environ | {"SMS_URL": url, "SMS_SECRET": "s3cret", "PORT": "0", "DATABASE_URL": ""}
    message = {"id": "1", "from": "5550100", "time": time.time(), "text": "When are you open?"}
    with subprocess.Popen(command, cwd=extended, env=env, stdout=subprocess.PIPE) as server:
        try:
            address = re.search(r"http://[\d.:]+\d", server.stdout.readline().decode())[0]
            secret = {"X-Secret": "s3cret"}
            assert requests.post(f"{address}/sms", json=message, timeout=30).status_code == 403
            assert requests.post(f"{address}/sms", json=message, headers=secret, timeout=30).ok
            assert sent.get(timeout=30) == {"to": "5550100", "text": "We are open from 9 to 18."}
        finally:
            server.terminate()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_heroku_does_not_take_a_commands_options_for_its_own(page):
    assert not re.search(r"heroku run (?!-- )", page.read_text(encoding="utf-8"))
