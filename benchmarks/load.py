"""What the speed benchmarks share: starting a server, asking it, and weighing it."""

import http.client
import json
import os
import random
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil

from faqbot.encoder import load_encoder
from faqbot.settings import Settings
from faqbot.text.noise import KINDS, add_noise

PATIENCE = 600


def cache_with_the_encoder(folder):
    """As after the first use: the encoder is built, but no model or vector of any bot is there."""
    settings, cache = Settings(), folder / "cache"
    load_encoder(settings.encoder, settings.cache_dir)
    cache.mkdir()
    (cache / "encoders").symlink_to(settings.cache_dir / "encoders")
    return cache


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, start_new_session=True, **quiet, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def seconds_to_run(command, **options):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, **options)
    return time.perf_counter() - start


def megabytes(process):
    """The proportional set size of a process and its children."""
    parent = psutil.Process(process.pid)
    return sum(p.memory_full_info().pss for p in [parent, *parent.children(recursive=True)]) / 1e6


class Client:
    def __init__(self, port):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)

    def post(self, path, body):
        headers = {"Content-Type": "application/json"}
        self._connection.request("POST", path, json.dumps(body).encode(), headers)
        response = self._connection.getresponse()
        data = response.read()
        if response.status != 200:
            raise ConnectionError(f"{response.status}: {data[:200]}")
        return json.loads(data)


def first_answer(ask, port, text):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(OSError):
            if ask(Client(port), text):
                return
        time.sleep(0.02)
    raise TimeoutError("the server did not answer")


def timings(ask, port, texts, clients=1):
    """The seconds that each reply took, and that all of them took."""

    def one_client(own):
        client, took = Client(port), []
        for text in own:
            start = time.perf_counter()
            ask(client, text)
            took.append(time.perf_counter() - start)
        return took

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        each = list(pool.map(one_client, [texts[n::clients] for n in range(clients)]))
    return [took for own in each for took in own], time.perf_counter() - start


def never_repeated(texts, language, count):
    """`count` different questions: the given ones, with typing errors where more are needed."""
    rng, made = random.Random(0), dict.fromkeys(texts)
    while len(made) < count:
        made[add_noise(rng.choice(texts), rng.choice(KINDS), language, rng)] = None
    return rng.sample(list(made), count)
