"""Walls, and the division of a building into rooms."""
