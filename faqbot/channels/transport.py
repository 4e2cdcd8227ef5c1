"""The connections to one outside service, and the certificates that they trust."""

import ssl
from functools import cached_property
from pathlib import Path
from typing import Any

from requests import PreparedRequest, Session
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH


class Transport(HTTPAdapter):
    """Reads the environment's proxies, and the trusted certificates, once.

    requests would read the certificates for each new connection, at 13 ms and a megabyte each.
    """

    def __init__(self, url: str, connections: int):
        super().__init__(pool_maxsize=connections)
        self._network: Any = Session().merge_environment_settings(url, {}, None, None, None)

    def exchange(self, timeout: tuple[float, float], **request: Any) -> tuple[int, bytes]:
        """Follows no redirect. `request` is as for `requests.Request`."""
        prepared = PreparedRequest()
        prepared.prepare(**request)
        response = self.send(prepared, timeout=timeout, proxies=self._network["proxies"])
        return response.status_code, response.content

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **options)
        return host, ({**pool, "ssl_context": self._tls} if host["scheme"] == "https" else pool)

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """`_tls` verifies. This would only have the certificates read again."""

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        chosen = self._network["verify"]
        trusted = chosen if isinstance(chosen, str) else DEFAULT_CA_BUNDLE_PATH
        if Path(trusted).is_dir():
            return ssl.create_default_context(capath=trusted)
        return ssl.create_default_context(cafile=trusted)
