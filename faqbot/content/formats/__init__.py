"""The file formats of intents: JSON, and sheets as CSV, TSV or xlsx."""
