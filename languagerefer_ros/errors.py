"""Failures whose message is written for the user, and shown without a traceback."""


class InputError(ValueError):
    """A message, file or setting that cannot be used. The text names the cause."""


class ModelError(RuntimeError):
    """A model that cannot be loaded or run. The text says what to do."""
