"""The Flask app, and the workers that answer what its webhooks have stored."""
