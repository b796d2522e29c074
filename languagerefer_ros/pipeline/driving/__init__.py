"""The stage from a grounding to drives and stops."""
