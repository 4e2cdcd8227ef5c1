"""How good a bot is: measurements, the report, checks."""
