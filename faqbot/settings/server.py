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
    allowed_origins: Several[Annotated[str, AfterValidator(_origin)]] = Field(
        (), description="Sites that may embed the chat and call the API from a browser."
    )
    rate_limit: NonNegativeInt = Field(
        60, description="Messages a minute for a user. 0 turns every rate limit off."
    )
    proxies: NonNegativeInt | None = Field(
        None,
        description="Reverse proxies in front, whose `X-Forwarded-For` and `-Proto` are trusted. "
        "Unset: 1 on Heroku, else 0.",
    )
    metrics_token: SecretStr = Field(
        SecretStr(""), description="The bearer token of `/metrics`, which is off without one."
    )
    retention_days: PositiveFloat = Field(90, description="How long conversations are kept.")
    log_text: bool = Field(
        False, description="Log each message, masked, and the text of exceptions."
    )
    reload_seconds: float = Field(
        2, ge=0, description="How often the bot's files are checked for changes. 0 never does."
    )

    handoff_url: Annotated[SecretStr, AfterValidator(_web_address)] = Field(
        SecretStr(""), description="Where staff are told, by a POST, that somebody wants a person."
    )
    handoff_minutes: float = Field(
        60, ge=0, description="How long the bot is silent after staff reply."
    )
    auto_reply_seconds: float = Field(
        5,
        ge=0,
        description="A Facebook Page's reply sooner than this is taken as automatic, and does not "
        "silence the bot.",
    )
    bot_notice: bool = Field(
        False,
        description="On Messenger and Telegram, put the welcome, which says that this is a bot, "
        "above the first answer, and above the first after a day's gap or after staff "
        "hand back. Some laws demand it.",
    )
    messenger_app_id: str = Field(
        "",
        coerce_numbers_to_str=True,
        description="Echoes from this app never silence the bot. Its own are known without this.",
    )
    menu: Several[str] = Field(
        (),
        description="Up to 19 tags for Messenger's persistent menu; the first four are also the "
        "ice breakers. Unset: the first four intents, those with a `title` first.",
    )

    lease_seconds: float = Field(
        15, gt=0, le=30, description="How long a dead process's conversations wait for another."
    )
    retry_seconds: float = Field(
        25, gt=0, le=30, description="The longest wait between two tries of a send."
    )
    send_timeout_seconds: float = Field(
        10, gt=0, le=10, description="How long a platform may take to answer."
    )
