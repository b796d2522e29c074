"""Data sets, generated sentences, training and evaluation."""
