"""Passage retrieval: BM25 over stems and character n-grams, and dense vectors."""
