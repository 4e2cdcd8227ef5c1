"""The stages of a turn, which `Bot.respond_all` runs in order."""
