"""One ranking over everything that the author wrote: intents, FAQ entries and passages."""
