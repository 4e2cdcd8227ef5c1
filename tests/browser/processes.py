"""Runs `faqbot serve` or `faqbot studio` for a browser to visit."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import requests

PATIENCE = 60  # seconds; only a failing test waits this long
FIRST_START = 600  # the first start on a machine builds the encoder


@contextmanager
def running(command, bot, *arguments, ready="/", **environment):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    process = subprocess.Popen(
        [sys.executable, "-m", "faqbot", command, "--bot", bot, "--port", str(port), *arguments],
        env=inherited | environment,
    )
    try:
        _wait_for(url + ready, process)
        yield url
    finally:
        process.terminate()
        process.wait(PATIENCE)


def _wait_for(url, process):
    deadline = time.monotonic() + FIRST_START
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(requests.ConnectionError, requests.Timeout):
            if requests.get(url, timeout=PATIENCE).ok:
                return
        time.sleep(0.1)
    raise AssertionError(f"{url} never answered; exit status {process.poll()}")
