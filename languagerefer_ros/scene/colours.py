"""Which colour words clearly fit a mean colour, and which clearly do not."""

import colorsys
from collections.abc import Sequence

from languagerefer_ros.scene.geometry import Array

HUES = {"red": 0, "yellow": 52, "green": 115, "blue": 215, "purple": 280}  # degrees
COLOUR_WORDS = frozenset(
    {*HUES, "white", "black", "grey", "gray", "brown", "pink", "orange", "beige"}
)
_BROWN_HUE, _PINK_HUE = 27, 325


def judge_colour(word: str, rgb: Array) -> tuple[bool, bool]:
    """Whether `word` clearly fits this colour (0 to 255), and whether it clearly fails.

    Each word has a narrow region of HSV space that fits, within a wide one beyond which it fails.
    """
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb / 255)
    if word == "white":
        fits = value > 0.7 and saturation < 0.17
        fails = value < 0.45 or saturation > 0.45
    elif word == "black":
        fits = value < 0.2
        fails = value > 0.42
    elif word in ("gray", "grey"):
        fits = 0.33 < value < 0.6 and saturation < 0.08
        fails = saturation > 0.35 or value < 0.15
    elif word == "brown":
        hue_error = _degrees_apart(hue * 360, _BROWN_HUE)
        fits = hue_error < 10 and saturation > 0.4 and 0.25 < value < 0.65
        fails = hue_error > 45 or saturation < 0.12
    elif word == "pink":
        hue_error = _degrees_apart(hue * 360, _PINK_HUE)
        fits = hue_error < 30 and 0.2 < saturation < 0.6 and value > 0.55
        fails = hue_error > 65 or saturation < 0.1 or value < 0.25
    elif word == "orange":
        hue_error = _degrees_apart(hue * 360, _BROWN_HUE)
        fits = hue_error < 10 and saturation > 0.65 and value > 0.6
        fails = hue_error > 30 or saturation < 0.33
    elif word in ("red", "yellow"):  # scans are tinted warm, so these need more saturation
        hue_error = _degrees_apart(hue * 360, HUES[word])
        fits = hue_error < 11 and saturation > 0.5 and value > 0.2
        fails = hue_error > 22 or saturation < 0.25
    else:
        hue_error = _degrees_apart(hue * 360, HUES[word])
        fits = hue_error < 35 and saturation > 0.22 and value > 0.2
        fails = hue_error > 65 or saturation < 0.05
    return fits, fails


def _degrees_apart(first: float, second: float) -> float:
    return abs((first - second + 180) % 360 - 180)


def colour_name(rgb: Sequence[float]) -> str:
    """The one word that fits a mean colour best, by the usual bands of HSV space."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in rgb))
    if value < 0.2:
        return "black"
    if saturation < 0.17:
        return "white" if value > 0.7 else "grey"
    hues = HUES | {"brown": _BROWN_HUE, "pink": _PINK_HUE}
    name = min(hues, key=lambda word: _degrees_apart(hue * 360, hues[word]))
    if name == "brown" and value > 0.65:
        return "orange" if saturation > 0.6 else "beige"
    return name
