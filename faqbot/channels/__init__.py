"""The platforms that faqbot talks to. A new one is a package and an entry in `PLATFORMS`."""

from faqbot.channels import messenger, telegram

PLATFORMS = (messenger.PLATFORM, telegram.PLATFORM)
