"""How the server, the worker and the channels behave."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, SecretStr

from faqbot.settings.group import Group, Several


def _origin(address: str) -> str:
    """The form in which a browser sends it: lower case, no path, no default port."""
    found = re.fullmatch(
        r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?(/\S*)?", address.lower()
    )
    if not found:
        raise ValueError("Write each site as https://www.example.org")
    scheme, host, port, _ = found.groups("")
    is_default = (scheme, port) in {("http", ":80"), ("https", ":443")}
    return f"{scheme}://{host}{'' if is_default else port}"


def _web_address(address: SecretStr) -> SecretStr:
    if not re.fullmatch(r"(https?://[^\s/]\S*)?", address.get_secret_value()):
        raise ValueError("Write a whole address, starting with https://")
    return address


class ServerSettings(Group):
    allowed_origins: Several[Annotated[str, AfterValidator(_origin)]] = ()
    rate_limit: NonNegativeInt = 60
    proxies: NonNegativeInt | None = None
    metrics_token: SecretStr = SecretStr("")
    retention_days: PositiveFloat = 90
    log_text: bool = False
    reload_seconds: float = Field(2, ge=0)

    handoff_url: Annotated[SecretStr, AfterValidator(_web_address)] = SecretStr("")
    handoff_minutes: float = Field(60, ge=0)
    auto_reply_seconds: float = Field(5, ge=0)
    bot_notice: bool = False
    messenger_app_id: str = Field("", coerce_numbers_to_str=True)
    menu: Several[str] = ()

    lease_seconds: float = Field(15, gt=0, le=30)
    retry_seconds: float = Field(25, gt=0, le=30)
    send_timeout_seconds: float = Field(10, gt=0, le=10)
