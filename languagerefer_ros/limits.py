"""Sizes past which input is refused at once. Each is set well above real use."""

from languagerefer_ros.errors import InputError

MAX_POINTS = 10_000_000
MAX_OBJECTS = 10_000
MAX_OBJECT_SIZE = 100.0  # metres
MAX_MAP_CELLS = 100_000_000
MAX_CHARACTERS = 1_000
MAX_TOKENS = 256
MAX_AUDIO_SECONDS = 3_600
MAX_FRAMES = 1_000
MAX_FILE_BYTES = 100_000_000  # of a scene or parameter file
MAX_FILE_VALUES = 2_000_000
MAX_FILE_DEPTH = 50  # lists and mappings within each other


def refuse_above(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{count:,} {what} are more than the limit of {limit:,}")
