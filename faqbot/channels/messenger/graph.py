"""Calls to the Graph API, and what its errors mean."""

import hmac
from collections.abc import Mapping
from typing import Any

from faqbot.channels.client import Client, base_url
from faqbot.channels.json_fields import at, number_at, text_at
from faqbot.channels.protocol import Failure, Json, SendError

DEFAULT_URL = "https://graph.facebook.com/v26.0"

_OTHER_APP = dict.fromkeys([2018300, 2018321], Failure.TAKEN_OVER)
_BY_SUBCODE = {
    **dict.fromkeys([2018278, 2534022, 2018065], Failure.EXPIRED),
    **dict.fromkeys([1545041, 2018108, 2018001], Failure.BLOCKED),
    **dict.fromkeys([2018028, 1893063, 2018338], Failure.PERMISSION),
    **_OTHER_APP,
}
_BY_CODE = {
    **dict.fromkeys([1, 2], Failure.TEMPORARY),
    **dict.fromkeys([4, 17, 32, 341, 613, 80001, 80006], Failure.THROTTLED),
    **dict.fromkeys([102, 190], Failure.TOKEN),
    **dict.fromkeys([3, 10, 368, *range(200, 300)], Failure.PERMISSION),
    551: Failure.BLOCKED,
    100: Failure.REFUSED,
    **_OTHER_APP,
}


class Graph:
    def __init__(self, environment: Mapping[str, str], timeout: float):
        token = environment.get("PAGE_ACCESS_TOKEN", "").strip()
        secret = environment.get("APP_SECRET", "").strip()
        self.app_secret = secret.encode()
        self._proof = hmac.digest(self.app_secret, token.encode(), "sha256").hex()
        self._headers = {"Authorization": f"Bearer {token}"}
        url = base_url(environment, "GRAPH_API_URL", DEFAULT_URL)
        self._client = Client(url, timeout, [token, secret, self._proof])

    def call(self, path: str, body: Json | None = None, **query: str) -> Any:
        query["appsecret_proof"] = self._proof
        status, answer = self._client.call(path, body, params=query, headers=self._headers)
        if status == 200 and isinstance(answer, dict) and "error" not in answer:
            return answer
        error = at(answer, "error")
        code, subcode = number_at(error, "code") or 0, number_at(error, "error_subcode") or 0
        failure = _BY_SUBCODE.get(subcode) or _BY_CODE.get(code) or _by_status(status, code, error)
        named = f"error {code}" + (f"/{subcode}" if subcode else "") if code else f"HTTP {status}"
        raise SendError(
            failure,
            self._client.safe(f"{named}: {text_at(error, 'message') or 'no reason given'}"),
            whole_channel=failure in {Failure.THROTTLED, Failure.TOKEN},
        )


def _by_status(status: int, code: int, error: Any) -> Failure:
    """An answer without a code is not Meta's, so it says nothing against the message."""
    if status == 429:
        return Failure.THROTTLED
    if not code or status >= 500 or at(error, "is_transient"):
        return Failure.TEMPORARY
    return Failure.REFUSED
