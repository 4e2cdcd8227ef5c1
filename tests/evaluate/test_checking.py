import json

import pytest

from faqbot import Bot
from faqbot.content.revisions import undo
from faqbot.errors import FaqbotError
from faqbot.evaluate.checks import check
from faqbot.evaluate.expectations import (
    add_expectation,
    expectations_file,
    read_expectations,
    run_expectations,
)
from faqbot.scaffold import create_bot
from tests.conftest import LIBRARY
from tests.content.helper import intent, write


def found(folder):
    return {(finding.kind, finding.tag) for finding in check(Bot.load(folder, backend="svm"))}


def test_a_sound_bot_has_no_findings(make_bot):
    assert found(make_bot()) == set()


def test_a_new_bot_has_no_findings(tmp_path):
    create_bot(tmp_path)
    assert check(Bot.load(tmp_path)) == []


def test_each_fault_is_found(make_bot):
    faulty = [
        intent("late", "my book is OVERDUE!", "I forgot to return it", "Return it late"),
        intent("wifi", "Is there wifi?", responses=["x" * 2001], tittle="Wifi"),
        intent("more", "yes", context_filter="never"),
        intent("lost", fallback=False),
        intent("sorry", fallback=True),
        intent("pardon", fallback=True),
    ]
    assert found(make_bot(LIBRARY + faulty)) >= {
        *[("conflict", "late"), ("thin", "wifi"), ("too-long", "wifi"), ("unknown-key", None)],
        *[("unset-context", "more"), ("unreachable", "lost"), ("several-fallbacks", "pardon")],
    }


def test_an_askers_wording_as_a_title_is_found(make_bot):
    taught = [
        intent("bare", "I am Anna", taught=["I am Anna"]),
        intent("titled", "I am Bruno", taught=["I am Bruno"], title="Names"),
        intent("mixed", "I am Carla", "Who am I?", taught=["I am Carla"]),
        intent("other", "I am Dino", taught=["I am Dino"], fallback=True),
    ]
    assert {tag for kind, tag in found(make_bot(taught)) if kind == "no-title"} == {"bare"}


def test_conflicts_are_found_across_spellings(make_bot):
    assert ("conflict", "b") in found(make_bot([intent("a", "ሰላም ነው"), intent("b", "ሠላም ነው")]))


def test_intents_that_overlap_are_confused(make_bot):
    things = ["print a page", "scan a photo", "borrow a laptop", "book a room"]
    twins = [
        intent(
            tag,
            *(f"{tag} I {thing}" for thing in things[:2]),
            *(f"{other} I {thing} here" for thing in things[2:]),
        )
        for tag, other in [("can", "may"), ("may", "can")]
    ]
    assert ("confusion", "can") in found(make_bot(LIBRARY + twins))


def test_missing_translations(make_bot):
    italian = intent("hours", "Quando aprite?", "Orari", "Siete aperti?", language="it")
    missing = {tag for kind, tag in found(make_bot([*LIBRARY, italian])) if "translation" in kind}
    assert missing == {"card", "fines"}


def test_unreadable_documents_are_errors_and_named_once(make_bot, cli):
    files = {"documents/rules.md": "Books are lent for 21 days.", "documents/old/a.pdf": "junk"}
    folder = make_bot(files=files | {"documents/empty.txt": "", "documents/logo.png": "x"})
    write(folder, "documents/orari.txt", "È aperto.".encode("cp1252"))
    done = cli("check", "--bot", folder, "--backend", "svm", env={"FAQBOT_READER": "none"})
    *findings, total = done.stdout.splitlines()
    names = ("empty.txt", "old/a.pdf", "orari.txt")
    assert [line.split(": ")[1] for line in findings] == [f"{folder}/documents/{n}" for n in names]
    assert (total, done.returncode, done.stderr) == ("3 errors, 0 warnings", 1, "")


def test_expectations_follow_conversations(make_bot):
    follow_up = [LIBRARY[0] | {"context_set": "h"}, intent("more", "yes", context_filter="h")]
    lines = "When are you open? => hours\nThen: yes -> more\n# alone\nyes => No Answer\n"
    lines += "My book is overdue => card\nHow can I join? => crad\n"
    folder = make_bot(follow_up + LIBRARY[1:], {"expectations.txt": lines})
    outcomes = run_expectations(Bot.load(folder, backend="svm"), expectations_file(folder))
    assert [outcome.passed for outcome in outcomes] == [True, True, True, False, False]
    assert 'line 5: "My book is overdue" should give card, but gave fines.' in str(outcomes[3])
    assert 'Did you mean "card"?' in str(outcomes[4])


def test_added_expectations_are_masked_and_replace_older_ones(tmp_path):
    add_expectation(tmp_path, "# call 0911234567 => now", None)
    add_expectation(tmp_path, "# call 0911000000 => now", "phone")
    undo(add_expectation(tmp_path, "another", None))
    [only] = read_expectations(expectations_file(tmp_path))
    assert (only.question, only.expected) == ("# call {phone} => now", "phone")


@pytest.mark.parametrize("written", ["\nno arrow", "\nthen: a => b", "\na =>"])
def test_a_wrong_expectation_names_its_line(tmp_path, written):
    with pytest.raises(FaqbotError, match="line 2"):
        read_expectations(write(tmp_path, "expectations.txt", written))


def test_the_commands_fail_a_build(make_bot, cli):
    files = {"expectations.txt": "How can I join? => card\nHow can I join? => hours\n"}
    folder = make_bot([*LIBRARY, intent("more", "yes", context_filter="never")], files)
    checked = cli("check", "--bot", folder, "--backend", "svm", "--json")
    [finding] = json.loads(checked.stdout)
    assert (checked.returncode, finding["level"], finding["line"]) == (1, "error", 1)
    tested = cli("test", "--bot", folder, "--backend", "svm")
    assert (tested.returncode, tested.stdout.splitlines()[-1]) == (1, "1 passed, 1 failed")


def test_check_says_what_is_hidden(make_bot, cli):
    bot = make_bot()
    (bot / "documents").mkdir(exist_ok=True)
    page = "<style>.staff{display:none}</style><p>We open at nine.<p class=staff>The code is 4471."
    (bot / "documents" / "shop.html").write_text(page)
    checked = cli("check", "--bot", bot)
    assert (checked.returncode, "hidden text" in checked.stdout) == (0, True)
    assert "4471" not in checked.stdout + checked.stderr
