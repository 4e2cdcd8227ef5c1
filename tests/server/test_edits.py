"""After an edit, no process gives an answer that the files no longer hold."""

import json
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from faqbot.bot import Bot
from faqbot.conversation import Message, State
from faqbot.errors import FaqbotError
from faqbot.server import live_bot
from faqbot.server.live_bot import LiveBot
from tests.fakes import graph, telegram
from tests.server.bots import HOURS, INTENTS, intent
from tests.server.ledger import NUMBERED, Balance, Load
from tests.server.running import PATIENCE, wait_until, write_bot

FEE, OPEN, POOL = "What is the fee?", "When are you open?", "How long is the swimming pool?"
IN_USE = "The edited bot is in use."
on_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


def write_fee(folder, fee):
    written = {"language": "en", "intents": [intent("fee", FEE, f"It is {fee}.")]}
    (folder / "intents" / "fees.json").write_text(json.dumps(written))


def workers(server):
    return psutil.Process(server.process.pid).children()


def said(bot, text):
    return bot.respond_all([(Message(text), State())])[0][0].text


@pytest.fixture
def folder(tmp_path):
    folder = write_bot(tmp_path / "bot", INTENTS)
    write_fee(folder, 100)
    (folder / "documents").mkdir()
    (folder / "documents" / "pool.md").write_text("The swimming pool is 25 metres long.")
    (folder / "faqbot.toml").write_text('reader = "none"')
    return folder


@pytest.fixture
def bot(folder):
    bot = LiveBot(folder, "svm")
    assert "25 metres" in said(bot, POOL)
    return bot


@on_sqlite
@pytest.mark.parametrize("broken", ["fees.json", "bot.json"])
def test_a_process_that_replaces_another_has_the_last_good_bot(site, broken):
    write_fee(site.bot, 100)
    server = site.start(WEB_CONCURRENCY="2")
    write_fee(site.bot, 250)
    wait_until(lambda: IN_USE in server.log)
    (site.bot / "intents" / broken).write_text('{"intents": [')
    wait_until(lambda: "the old one stays" in server.log)
    for process in workers(server):
        process.kill()
        process.wait(PATIENCE)
        assert {server.chat(text=FEE)["text"] for _ in range(30)} == {"It is 250."}
    assert server.chat(text=OPEN)["text"] == HOURS


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("intents/bot.json", '{"intents": ['),
        ("intents/bot.json", '{"intents": [{"tag": "a", "patterns": {"b": 1}, "responses": 5}]}'),
        ("intents/new.json", "{"),
        ("faqbot.toml", "caution = ["),
        ("faqbot.toml", 'reader = "none"\nsmall_talk = true'),
    ],
)
def test_a_broken_file_holds_back_no_other_edit(folder, bot, caplog, file, text):
    (folder / file).write_text(text)
    (folder / "documents" / "pool.md").unlink()
    write_fee(folder, 250)
    bot.refresh()
    assert "the old one stays" in caplog.text
    assert "25 metres" not in said(bot, POOL)
    assert (said(bot, FEE), said(bot, OPEN)) == ("It is 250.", HOURS)
    (folder / "intents" / "fees.json").unlink()
    bot.refresh()
    assert "250" not in said(bot, FEE)


@pytest.mark.parametrize(
    ("name", "sound", "emptied"),
    [
        ("fees.json", None, '{"intents": []}'),
        ("fees.csv", f"Question,Answer\n{FEE},It is 100.\n", "Question,Answer\n"),
    ],
)
def test_an_emptied_file_gives_no_old_answer(folder, caplog, name, sound, emptied):
    file = folder / "intents" / name
    if sound:
        (folder / "intents" / "fees.json").unlink()
        file.write_text(sound)
    bot = LiveBot(folder, "svm")
    file.write_text("")
    bot.refresh()
    assert said(bot, FEE) == "It is 100."
    file.write_text(emptied)
    bot.refresh()
    assert "at least one" in caplog.text
    for one in (bot, LiveBot(folder, "svm")):
        assert "100" not in said(one, FEE) and said(one, OPEN) == HOURS


def test_a_bot_whose_every_file_is_emptied_stops_answering_and_does_not_start(folder, bot):
    (folder / "documents" / "pool.md").unlink()
    for file in folder.glob("intents/*"):
        file.write_text('{"intents": []}')
    bot.refresh()
    assert "100" not in said(bot, FEE)
    with pytest.raises(FaqbotError, match="list of intents is empty"):
        LiveBot(folder, "svm")


def test_a_bot_whose_last_file_is_deleted_stops_answering(folder, bot):
    for file in [*folder.glob("intents/*"), *folder.glob("documents/*")]:
        file.unlink()
    bot.refresh()
    assert "25 metres" not in said(bot, POOL) and "100" not in said(bot, FEE)


def test_intents_that_cannot_be_trained_hold_back_no_document(folder, bot, monkeypatch):
    def refuse_wifi(content, *rest, **options):
        if any(one.tag == "wifi" for one in content.intents):
            raise FaqbotError("it ran out of memory.")
        return Bot(content, *rest, **options)

    monkeypatch.setattr(live_bot, "Bot", refuse_wifi)
    write_bot(folder, [*INTENTS, intent("wifi", "Is there wifi?", "Yes.")])
    (folder / "documents" / "pool.md").write_text("The swimming pool is 50 metres long.")
    bot.refresh()
    assert "50 metres" in said(bot, POOL) and said(bot, OPEN) == HOURS


def test_documents_that_cannot_be_indexed_are_not_quoted_as_they_were(folder, bot, monkeypatch):
    def fail(*_):
        raise FaqbotError("it ran out of memory.")

    monkeypatch.setattr("faqbot.documents.loader.in_child", fail)
    (folder / "documents" / "gym.md").write_text(f"The gym opened at {time.time()}.")
    write_fee(folder, 250)
    bot.refresh()
    assert "25 metres" in said(bot, POOL) and said(bot, FEE) == "It is 250."
    (folder / "documents" / "pool.md").write_text(f"The swimming pool closed at {time.time()}.")
    bot.refresh()
    assert "25 metres" not in said(bot, POOL) and said(bot, FEE) == "It is 250."


def test_edits_under_load_lose_and_repeat_nothing(site):
    write_bot(site.bot, NUMBERED)
    write_fee(site.bot, 0)
    server = site.start(WEB_CONCURRENCY="2")
    with Load(lambda: [server.url], users=20, turns=15) as load, ThreadPoolExecutor(1) as pool:
        for fee in (1, 2):
            write_fee(site.bot, fee)
            asking = pool.submit(wait_until, lambda: server.chat(text=FEE)["text"] != "It is 0.")
            wait_until(lambda fee=fee: server.log.count(IN_USE) == fee)
            assert asking.result() and server.chat(text=FEE)["text"] == f"It is {fee}."
        wait_until(load.done)
        site.settle()
        assert load.balance(site.graph) == Balance(300, lost=0, doubled=0, out_of_order=0)
    assert len(workers(server)) == 2 and "Traceback" not in server.log


@on_sqlite
def test_an_edit_is_trained_once_and_the_server_ends_while_it_trains(site):
    server = site.start(module="tests.server.poisoned", WEB_CONCURRENCY="3")
    write_bot(site.bot, [*INTENTS, intent("slow", "train for ever", "Never.")])
    wait_until(lambda: "The training hangs" in server.log)
    assert server.chat(text=OPEN)["text"] == HOURS
    [trainer] = map(int, re.findall(r"The training hangs in (\d+)", server.log))
    assert trainer != server.process.pid
    server.process.terminate()
    assert server.wait() == 0 and "Traceback" not in server.log


@on_sqlite
def test_a_training_that_is_killed_leaves_the_server_to_the_next_edit(site):
    server = site.start(module="tests.server.poisoned")
    write_bot(site.bot, [*INTENTS, intent("slow", "train for ever", "Never.")])
    trainer = wait_until(lambda: re.search(r"The training hangs in (\d+)", server.log))[1]
    psutil.Process(int(trainer)).send_signal(signal.SIGKILL)
    wait_until(lambda: "ran out of memory" in server.log)
    write_bot(site.bot, [intent("hours", OPEN, "Always.")])
    wait_until(lambda: server.chat(text=OPEN)["text"] == "Always.")


@on_sqlite
def test_a_worker_follows_edits_by_itself(site, user):
    server, worker = site.start(), site.start("worker")
    write_fee(site.bot, 250)
    wait_until(lambda: IN_USE in worker.log and IN_USE in server.log)
    server.deliver(graph.message(user, FEE))
    assert wait_until(lambda: site.graph.texts(user)) == ["It is 250."]


@on_sqlite
def test_polling_goes_on_after_an_edit(site, user):
    server = site.start("serve", "--poll")
    write_fee(site.bot, 250)
    wait_until(lambda: IN_USE in server.log)
    site.telegram.updates.append(telegram.update(user, FEE))
    assert wait_until(lambda: site.telegram.texts(user)) == ["It is 250."]
    assert "Polling" not in server.log
