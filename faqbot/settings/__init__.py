"""Settings: defaults, then `faqbot.toml`, then `FAQBOT_<SETTING>`, then the caller's own."""

from faqbot.settings.sources import Settings, load_settings

__all__ = ["Settings", "load_settings"]
