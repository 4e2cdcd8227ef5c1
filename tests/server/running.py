"""Runs the real `faqbot serve` and `faqbot worker`, and talks to them as the platforms do."""

import itertools
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import requests

from faqbot.channels import PLATFORMS
from tests.fakes import graph, telegram

PATIENCE = 120
METRICS_TOKEN = "metrics-token-0c4e"
QUICK = {
    "WEB_CONCURRENCY": "1",
    "FAQBOT_BACKEND": "svm",
    "FAQBOT_RETRY_SECONDS": "0.3",
    "FAQBOT_RELOAD_SECONDS": "0.2",
    "FAQBOT_METRICS_TOKEN": METRICS_TOKEN,
}
_OUTER = {"DATABASE_URL", "DYNO", "PORT", "WEB_CONCURRENCY", "SECRET_KEY"}
_OUTER |= {"ORT_DISABLE_TELEMETRY"}
_OUTER |= {name for platform in PLATFORMS for name in platform.secrets}
_users = itertools.count(10_000)


def new_user():
    return str(next(_users))


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, (
            f"waited in vain for line {condition.__code__.co_firstlineno}"
        )
        time.sleep(0.02)
    return result


def drained(store):
    status = store.status()
    return status.inbox + status.outbox == 0


def write_bot(folder, intents):
    (folder / "intents").mkdir(parents=True, exist_ok=True)
    (folder / "intents" / "bot.json").write_text(json.dumps({"language": "en", "intents": intents}))
    return folder


class Process:
    """`faqbot COMMAND` in a process group of its own. Its output is kept in `log`."""

    def __init__(self, bot, environment, command="serve", *options, module="faqbot"):
        inherited = {name: value for name, value in os.environ.items() if name not in _OUTER}
        port = ["--port", "0"] if command == "serve" and "--port" not in options else []
        self.process = subprocess.Popen(
            [sys.executable, "-m", module, command, *options, "--bot", str(bot), *port],
            env=inherited | QUICK | environment,
            cwd=Path(__file__).parents[2],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            process_group=0,
        )
        self.log, self.url = "", None
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                self.log += line

    def ready(self):
        def announced():
            assert self._reader.is_alive(), self.log
            return re.search(r"Serving on (\S+)|Working for", self.log)

        if url := wait_until(announced)[1]:
            assert requests.get(f"{url}/healthz", timeout=PATIENCE).status_code == 200, self.log
            self.url = url
        return self

    def signal_all(self, number):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, number)

    def wait(self):
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def kill(self):
        if self.process.returncode is None:
            self.signal_all(signal.SIGKILL)
        self.wait()

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=PATIENCE, **options)

    def post(self, path, data=None, **options):
        return requests.post(self.url + path, data, timeout=PATIENCE, **options)

    def webhook(self, value):
        body, headers = graph.signed(value)
        return self.post("/webhook", body, headers=headers).status_code

    def deliver(self, *events):
        assert self.webhook(graph.delivery(*events)) == 200

    def update(self, *updates):
        for update in updates:
            assert self.post("/telegram", json=update, headers=telegram.HEADERS).status_code == 200

    def chat(self, **body):
        response = self.post("/api/chat", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def metrics(self):
        page = self.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}).text
        lines = (line.rpartition(" ") for line in page.splitlines() if not line.startswith("#"))
        return {name: float(value) for name, _, value in lines}
