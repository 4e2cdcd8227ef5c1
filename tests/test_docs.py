"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest

from faqbot import Bot
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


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
