"""Sentences that a robot hears, with known answers, over real rooms."""
