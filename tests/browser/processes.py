"""Runs `faqbot serve` or `faqbot studio` for a browser to visit."""

import re
from contextlib import contextmanager

import requests

from tests.server.running import Process, wait_until

FIRST_START = 600  # seconds; the first start on a machine builds the encoder


@contextmanager
def running(command, bot, *arguments, ready="/", **environment):
    """Yields the address. The command picks its own port, so no other can take it first."""
    process = Process(bot, environment, command, *arguments, "--port", "0")

    def announced():
        assert process.process.poll() is None, process.log
        return re.search(r"(?:Serving on|The studio is at) (\S+)", process.log)

    try:
        url = wait_until(announced, FIRST_START)[1]
        assert requests.get(url + ready, timeout=FIRST_START).ok, process.log
        yield url
    finally:
        process.kill()
        print(process.log)
