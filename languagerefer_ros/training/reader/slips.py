"""Slips of the finger."""

from random import Random

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    key: row[max(0, place - 1) : place] + row[place + 1 : place + 2]
    for row in _KEY_ROWS
    for place, key in enumerate(row)
}
SHORTEST_MISTYPED = 4  # letters


def mistyped(word: str, rng: Random) -> str:
    """With one letter dropped, doubled, swapped with the next, or replaced by a neighbour."""
    if len(word) < SHORTEST_MISTYPED or not (word.isascii() and word.isalpha()):
        return word
    place = rng.randrange(len(word) - 1)
    before, letter, following, after = word[:place], word[place], word[place + 1], word[place + 2 :]
    slips = (
        letter,
        following,
        letter + letter + following,
        following + letter,
        rng.choice(_NEIGHBOURS[letter]) + following,
    )
    return before + rng.choice(slips) + after
