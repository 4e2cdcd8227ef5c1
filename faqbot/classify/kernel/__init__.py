"""The kernel ridge model, which gives every backend its confidence."""
