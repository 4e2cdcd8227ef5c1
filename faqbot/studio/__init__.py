"""The author's local web app: edit, try, see what the bot missed, and teach it."""
