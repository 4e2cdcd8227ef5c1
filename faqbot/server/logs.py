"""Logs that hold no secret and, unless `log_text` is set, no message text."""

import logging
import os
import re
import time
import traceback
from typing import Any

from faqbot.channels import PLATFORMS
from faqbot.channels.client import redacted
from faqbot.privacy import mask
from faqbot.settings import Settings

REPEAT_SECONDS = 60
_SECRET_PARAMETER = re.compile(r"(verify_token|access_token|appsecret_proof)=[^&\s]*")


class _Discreet(logging.Formatter):
    def __init__(self, secrets: list[str], log_text: bool):
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets, self._log_text = secrets, log_text

    def format(self, record: logging.LogRecord) -> str:
        line = _SECRET_PARAMETER.sub(r"\1=[secret]", super().format(record))
        return redacted(line, self._secrets)

    def formatException(self, caught: Any) -> str:
        if self._log_text:
            return mask(super().formatException(caught))
        # An exception's own text may quote the message that caused it.
        return "".join(traceback.format_tb(caught[2])) + caught[0].__name__


class _NoRepeats(logging.Filter):
    """An outage says the same thing for every message. Once a minute is enough."""

    def __init__(self) -> None:
        super().__init__()
        self._since, self._said = time.monotonic(), set[str]()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING or record.exc_info:
            return True
        if time.monotonic() - self._since > REPEAT_SECONDS:
            self._since, self._said = time.monotonic(), set()
        is_new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return is_new


def set_up_logging(settings: Settings) -> None:
    variables = [name for platform in PLATFORMS for name in platform.secrets]
    secrets = [os.environ.get(name, "").strip() for name in [*variables, "SECRET_KEY"]]
    secrets += [
        value.get_secret_value() for value in (settings.handoff_url, settings.metrics_token)
    ]
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet(secrets, settings.log_text))
    handler.addFilter(_NoRepeats())
    logging.basicConfig(handlers=[handler], force=True)
    for name in ("faqbot.server", "faqbot.store", "faqbot.turn_record"):
        logging.getLogger(name).setLevel(logging.INFO)
