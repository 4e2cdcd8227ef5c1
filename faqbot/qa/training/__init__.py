"""Trains a reader's head and calibrates its confidence. Needs the "finetune" extra."""
