"""Facebook Messenger."""

from faqbot.channels.messenger.channel import Messenger

__all__ = ["Messenger"]
