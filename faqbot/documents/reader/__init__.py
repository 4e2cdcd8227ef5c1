"""Extractive readers, which mark the answer's span in a passage."""
