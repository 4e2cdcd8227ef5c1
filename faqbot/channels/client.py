"""Calls to an outside service, with a time-out, and with no secret in what they report."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, quote_plus

from faqbot.channels.json_fields import parse_json
from faqbot.channels.protocol import Failure, Json, SendError
from faqbot.errors import FaqbotError

CONNECTIONS = 32
CONNECT_SECONDS = 3
_LONGEST_DETAIL = 300


def redacted(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        for form in (secret, quote(secret), quote_plus(secret)):
            text = text.replace(form, "[secret]")
    return text


def base_url(environment: Mapping[str, str], variable: str, default: str) -> str:
    url = environment.get(variable, "").strip() or default
    if not re.fullmatch(r"https?://[^\s/]\S*", url):
        raise FaqbotError(f"this is not a web address. Write one like {default}.", variable)
    return url.rstrip("/")


@contextmanager
def setting_up(platform: str, *secrets: str) -> Iterator[None]:
    """For a set-up command: missing secrets and failed calls become messages for the operator."""
    if missing := [name for name in secrets if not os.environ.get(name, "").strip()]:
        raise FaqbotError(f"set {' and '.join(missing)} in the environment first.")
    try:
        yield
    except SendError as error:
        raise FaqbotError(
            f"the call to {platform} failed ({error}). Check the network, {' and '.join(secrets)}."
        ) from None


class Client:
    def __init__(self, url: str, timeout: float, secrets: Iterable[str]):
        from faqbot.channels.transport import Transport  # the web chat alone needs no requests

        self._url, self._timeout, self._secrets = url, timeout, tuple(secrets)
        self._transport = Transport(url, CONNECTIONS)

    def call(
        self, path: str, body: Json | None, extra_seconds: float = 0, **request: Any
    ) -> tuple[int, Any]:
        """POST `body`, or GET without one. Returns the status, and the JSON if there is any."""
        timeout = CONNECT_SECONDS, self._timeout + extra_seconds
        method = "GET" if body is None else "POST"
        try:
            status, answer = self._transport.exchange(
                timeout, method=method, url=self._url + path, json=body, **request
            )
        except (OSError, ValueError) as error:
            # Its own text is left out, since that quotes the URL.
            raise SendError(Failure.TEMPORARY, f"no answer ({type(error).__name__})") from None
        return status, parse_json(answer)

    def safe(self, detail: str) -> str:
        return " ".join(redacted(detail, self._secrets).split())[:_LONGEST_DETAIL]
