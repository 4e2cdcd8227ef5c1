"""Trains a reader's head, which needs the "finetune" extra."""
