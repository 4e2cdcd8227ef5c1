"""Facebook Messenger."""

from faqbot.channels.messenger.channel import LIMITS, Messenger
from faqbot.channels.protocol import Platform

_SECRETS = ("VERIFY_TOKEN", "APP_SECRET", "PAGE_ACCESS_TOKEN")
PLATFORM = Platform(Messenger.name, "/webhook", _SECRETS, Messenger, LIMITS)

__all__ = ["PLATFORM", "Messenger"]
