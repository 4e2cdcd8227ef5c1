"""Expands the user id that an operator types into the stored "channel:id" names."""

from faqbot.channels import PLATFORMS
from faqbot.channels.handoff_webhook import staff_user


def names_for(user: str) -> list[str]:
    """ "telegram:42" is one user; a bare "42" is whoever has that id, on any channel."""
    channels = [platform.name for platform in PLATFORMS] + ["web"]
    user = user.strip().encode(errors="replace").decode()
    names = [user.lower()] if ":" in user else [f"{channel}:{user}" for channel in channels]
    return [user, *names, *map(staff_user, names)]
