"""Asking which object is meant, and understanding the answer."""
