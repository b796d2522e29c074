"""The values of words that the reader has tagged as an amount or a direction."""

import math
import re

A_BIT, DEFAULT_MOVE = 0.25, 0.5  # metres: "a bit", and where no distance is said
A_SLIGHT_TURN, DEFAULT_TURN = math.radians(20), math.radians(90)
LAST = -1

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {
    **{word: value for value, word in enumerate(f"{_ONES} {_TEENS}".split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{"couple": 2, "few": 3, "several": 3, "half": 0.5, "quarter": 0.25, "third": 1 / 3},
}
_FRACTIONS = {"quarters": 0.25, "thirds": 1 / 3}  # they multiply: "three quarters"
_METRES = {
    **dict.fromkeys(("m", "meter", "meters", "metre", "metres"), 1.0),
    **dict.fromkeys(("cm", "centimeter", "centimeters", "centimetre", "centimetres"), 0.01),
    **dict.fromkeys(("mm", "millimeters", "millimetres"), 0.001),
    **dict.fromkeys(("ft", "foot", "feet"), 0.3048),
    **dict.fromkeys(("in", "inch", "inches"), 0.0254),
    **dict.fromkeys(("yard", "yards"), 0.9144),
    **dict.fromkeys(("step", "steps", "pace", "paces"), 0.5),
}
_LITTLE = {"bit", "little", "slightly", "tad", "touch", "smidge", "slight", "tiny"}
_PLACES = {
    **dict.fromkeys(("first", "1st", "former", "one", "1"), 0),
    **dict.fromkeys(("second", "2nd", "two", "2"), 1),
    **dict.fromkeys(("third", "3rd", "three", "3"), 2),
    **dict.fromkeys(("last", "latter"), LAST),
}
_TERM = re.compile(r"\d*[.,]?\d+|[a-z]+")


def is_slight(text: str) -> bool:
    return not _LITTLE.isdisjoint(_TERM.findall(text))


def metres(text: str) -> float | None:
    """None if it is no length: a number without a unit may be metres or feet."""
    terms = _TERM.findall(text)
    unit = next((term for term in terms if term in _METRES), None)
    if unit is None:
        return A_BIT if is_slight(text) else None
    count = _number(terms[: terms.index(unit)])
    length = (1 if count is None else count) * _METRES[unit]
    after = terms[terms.index(unit) + 1 :]
    if any(term in _METRES for term in after):  # "two feet six inches"
        rest = metres(" ".join(after))
        return length + rest if rest and rest < _METRES[unit] else None
    return length + _METRES[unit] / 2 if "half" in after else length


def radians(text: str) -> float | None:
    """None if it is no angle."""
    terms = _TERM.findall(text)
    count = _number(terms)
    if count is None:
        return A_SLIGHT_TURN if is_slight(text) else None
    if any(term in _METRES or term.startswith("rad") for term in terms):
        return None
    is_share_of_a_circle = terms[-1] in ("half", "quarter")
    return count * math.tau if is_share_of_a_circle else math.radians(count)


def place_in_list(text: str) -> int | None:
    return next((_PLACES[word] for word in re.findall(r"\w+", text) if word in _PLACES), None)


def _number(terms: list[str]) -> float | None:
    """Of "three or four", the first. "One eighty" is 180."""
    total: float | None = None
    is_decimal = False
    for term in terms:
        if term in ("or", "to") and total is not None:
            break
        if term == "point":
            is_decimal = True
        elif term in _FRACTIONS:
            total = (total or 1) * _FRACTIONS[term]
        elif term in ("quarter", "third", "half") and total == 1 and "and" not in terms:
            total = _NUMBERS[term]
        elif term == "hundred":
            total = (total or 1) * 100
        elif term in _NUMBERS or not term.isalpha():
            value = _NUMBERS[term] if term in _NUMBERS else float(term.replace(",", "."))
            if is_decimal:
                value /= 10 ** len(str(int(value)))
            elif total is not None and total < 10 <= value:
                total *= 100
            total = (total or 0) + value
    return total
