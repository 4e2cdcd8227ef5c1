"""Starting, reloading and logging."""

import json
import os
import shutil
import signal
import socket
import time
from pathlib import Path
from unittest.mock import Mock
from urllib.parse import quote_plus, urlsplit

import psutil
import pytest

from faqbot.conversation import Message, State
from faqbot.encoder import load_encoder
from faqbot.errors import FaqbotError
from faqbot.server import live_bot
from faqbot.server.gunicorn_app import listen
from faqbot.server.live_bot import LiveBot
from faqbot.settings.answers import DEFAULT_ENCODER
from tests.fakes import graph, telegram
from tests.fakes.service import Refusal
from tests.server.bots import HOURS, INTENTS, intent
from tests.server.running import METRICS_TOKEN, PATIENCE, wait_until, write_bot

OPEN = "When are you open?"
pytestmark = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


def test_with_no_settings_it_serves_the_web_chat_and_says_what_is_off(site):
    site.environment = {"APP_SECRET": "only one of three", "FAQBOT_METRICS_TOKEN": ""}
    server = site.start()
    assert server.url.startswith("http://127.0.0.1:") and server.chat(text=OPEN)["text"] == HOURS
    assert "Messenger is off: set VERIFY_TOKEN, PAGE_ACCESS_TOKEN" in server.log
    assert "Telegram is off" in server.log
    for path in ("/webhook", "/telegram"):
        response = server.post(path, json={})
        assert response.status_code == 404 and "is off" in response.json()["error"]
    assert server.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    assert (site.bot / ".faqbot" / "faqbot.sqlite3").is_file()
    status = json.loads(site.run("status", "--json")[1])
    assert (status["inbox"], status["failing"]) == (0, [])


@pytest.mark.parametrize(
    ("command", "environment", "remedy"),
    [
        (["serve"], {"DYNO": "web.1", "DATABASE_URL": ""}, "heroku addons:create"),
        (["serve", "--poll"], {"TELEGRAM_TOKEN": ""}, "@BotFather"),
        (["serve"], {"GRAPH_API_URL": "v26.0"}, "GRAPH_API_URL: this is not a web address"),
        (["worker"], {"APP_SECRET": "", "TELEGRAM_TOKEN": ""}, "needs a channel"),
        (["messenger", "setup"], {"PAGE_ACCESS_TOKEN": "stale"}, "error 190/460"),
        (["telegram", "setup", "https://a.example"], {"TELEGRAM_SECRET": "a b"}, "1 to 256"),
    ],
)
def test_a_wrong_start_ends_with_the_remedy(site, command, environment, remedy):
    status, output = site.run(*command, **environment)
    assert status == 2 and remedy in output and "Traceback" not in output


@pytest.mark.parametrize("command", ["serve", "worker"])
def test_sigterm_may_come_again_and_again(site, command):
    running = site.start(command)
    wait_until(lambda: running.signal_all(signal.SIGTERM) or running.process.poll() is not None)
    assert running.wait() == 0 and "Traceback" not in running.log


def test_processes_that_were_forked_with_the_encoder_end_cleanly(site):
    (site.bot / "documents").mkdir()
    (site.bot / "documents" / "parking.md").write_text("The car park is behind the library.")
    server = site.start(FAQBOT_BACKEND="hybrid", WEB_CONCURRENCY="2")
    assert server.chat(text="When are you open today?")["ranked"][0]["tag"] == "hours"
    server.process.terminate()
    assert server.wait() == 0 and "SIGSEGV" not in server.log


@pytest.mark.parametrize("command", [["status"], ["forget", "7"], ["resume", "7"]])
def test_a_folder_without_a_bot_is_refused_and_gets_no_database(site, tmp_path, command):
    site.bot = tmp_path / "elsewhere"
    site.bot.mkdir()
    assert site.run(*command, DATABASE_URL="")[0] == 2
    assert list(site.bot.iterdir()) == []


def test_a_port_in_use_is_named(site):
    with listen("127.0.0.1", 0) as taken, pytest.raises(FaqbotError, match="another --port"):
        listen(*taken.getsockname())


def test_edits_are_picked_up_and_a_broken_edit_keeps_the_old_bot(site, user):
    server = site.start()
    sent = 0
    write_bot(site.bot, [*INTENTS, intent("wifi", "Is there wifi?", "The network is LIB.")])
    while server.chat(text="Is there wifi?")["tag"] != "wifi":
        server.deliver(graph.message(user, OPEN, time.time() - 3600 + 5 * sent))
        sent += 1
        time.sleep(0.2)
        assert sent < 600
    site.settle()
    assert site.graph.texts(user) == [HOURS] * sent

    (site.bot / "intents" / "bot.json").write_text('{"intents": [')
    wait_until(lambda: "the old one stays" in server.log and "bot.json" in server.log)
    assert server.chat(text="Is there wifi?")["tag"] == "wifi"
    [process] = psutil.Process(server.process.pid).children()
    assert not any("sklearn" in part.path for part in process.memory_maps())
    process.kill()
    process.wait(PATIENCE)
    assert server.chat(text=OPEN)["text"] == HOURS


def test_a_process_that_replaces_another_has_the_edited_bot_at_once(site):
    server = site.start(FAQBOT_RELOAD_SECONDS="3600")
    write_bot(site.bot, [*INTENTS, intent("wifi", "Is there wifi?", "The network is LIB.")])
    [process] = psutil.Process(server.process.pid).children()
    process.kill()
    process.wait(PATIENCE)
    assert server.chat(text="Is there wifi?")["tag"] == "wifi"


def test_a_training_that_failed_is_tried_again(site, monkeypatch):
    bot, question = LiveBot(site.bot, "svm"), [(Message("Is there wifi?"), State())]
    write_bot(site.bot, [*INTENTS, intent("wifi", "Is there wifi?", f"LIB {time.time()}")])
    with monkeypatch.context() as patch:
        patch.setattr(live_bot, "RETRY_SECONDS", 0)
        patch.setattr(live_bot, "Bot", Mock(side_effect=FaqbotError("the cache's disk is full.")))
        bot.refresh()
    assert bot.respond_all(question)[0][0].tag != "wifi"
    bot.refresh()
    assert bot.respond_all(question)[0][0].tag == "wifi"


def test_a_server_needs_no_file_of_its_cache_once_it_has_started(site, tmp_path):
    shutil.rmtree(site.bot / "intents")
    (site.bot / "documents").mkdir()
    text = "La piscina è lunga venticinque metri. Il parcheggio si trova dietro la biblioteca."
    (site.bot / "documents" / "sede.md").write_text(text, encoding="utf-8")
    cache = tmp_path / "cache"
    built = load_encoder(DEFAULT_ENCODER, Path(os.environ["FAQBOT_CACHE_DIR"])).folder
    shutil.copytree(built, cache / "encoders" / built.name)
    server = site.start(FAQBOT_CACHE_DIR=str(cache))
    shutil.rmtree(cache)
    assert "venticinque" in server.chat(text="Quanto è lunga la piscina?")["text"]


def test_processes_count_a_conversation_together(site):
    server = site.start(WEB_CONCURRENCY="3", FAQBOT_RATE_LIMIT="10")
    body = {"text": OPEN, "token": server.chat(text=OPEN)["token"]}
    statuses = [server.post("/api/chat", json=body).status_code for _ in range(40)]
    assert statuses == [200] * 9 + [429] * 31


def test_no_secret_and_no_message_reaches_the_log(site, user):
    server = site.start(GUNICORN_CMD_ARGS="--access-logfile - --log-level debug")
    site.graph.faults[user] = [graph.graph_error(190, message=f"Bad token {graph.PAGE_TOKEN}")]
    site.telegram.faults[user] = [telegram.telegram_error(500, f"/bot{telegram.TOKEN}/sendMessage")]
    site.staff.faults[""] = [Refusal(500, "")]
    query = f"hub.mode=subscribe&hub.challenge=1&hub.verify_token={quote_plus(graph.VERIFY_TOKEN)}"
    assert server.get(f"/webhook?{query}").text == "1"
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as connection:
        connection.sendall(f"GET /webhook?{query}\r\n\r\n".encode())
        assert b"400" in connection.recv(100)
    server.deliver(graph.message(user, "I want to complain"))
    server.update(telegram.update(user, OPEN))
    server.chat(text=OPEN)
    server.metrics()
    site.settle()
    server.process.terminate()
    server.wait()
    assert server.log.count("A send to") == 3 and "Invalid request" in server.log
    secrets = ["verify-me", graph.APP_SECRET, graph.PAGE_TOKEN, telegram.TOKEN, telegram.SECRET]
    private = [*secrets, METRICS_TOKEN, "staff-secret-path", "complain", OPEN]
    assert [text for text in private if text in server.log] == []


def test_a_client_that_goes_silent_is_hung_up_on(site):
    server = site.start()
    address = ("127.0.0.1", urlsplit(server.url).port)
    with (
        socket.create_connection(address, PATIENCE) as in_headers,
        socket.create_connection(address, PATIENCE) as in_body,
    ):
        in_headers.sendall(b"POST /api/chat HTTP/1.1\r\nHost: a")
        in_body.sendall(b"POST /api/chat HTTP/1.1\r\nHost: a\r\nContent-Length: 50\r\n\r\n{")
        assert server.chat(text=OPEN)["text"] == HOURS
        assert in_headers.recv(100) == b"" and b" 400 " in in_body.recv(100)
    assert "Traceback" not in server.log


def test_log_text_logs_messages_with_their_numbers_masked(site):
    server = site.start(FAQBOT_LOG_TEXT="true")
    server.chat(text="my card\nis 4111111111111111")
    wait_until(lambda: r"'my card\nis [number]'" in server.log)
