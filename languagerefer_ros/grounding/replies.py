"""What the robot says about an answer. Nothing here changes the answer."""

import re
from collections import Counter
from collections.abc import Sequence

from languagerefer_ros.grounding.answer import Candidate
from languagerefer_ros.scene.objects import Scene, SceneObject

NOT_A_COMMAND = 'That does not sound like a place to go. Try "go to the chair by the window".'
NO_SCENE = "I have not seen any objects yet."
UNLABELLED = "No object has a label. Pass the scene through Labeler first."

_AFTER_A_NOUN = (
    "the|a|an|by|near|next|beside|on|in|at|to|of|from|with|under|below|above|over|behind|between"
    "|that|which|is|and|or|not|but|for|closest|nearest|farthest|furthest|close|far|please|now"
    "|you|i|when|if|there|here|right|left|against|beneath|underneath|facing|standing|sitting"
)
_NOUN_PHRASE = re.compile(rf"\b(?:the|an?|my|our)((?: (?!(?:{_AFTER_A_NOUN})\b)[^\W\d_]+)+)")
_NOT_THINGS = re.compile(
    r"(one|other|two|thing|room|corner|middle|cent(er|re)|side|end|front|back|top)$"
)


def grounded(target: SceneObject, scene: Scene, by_heading: bool) -> str:
    """`by_heading` says that the answer rests on which way somebody faces."""
    whose = ", as you see it" if scene.speaker else ", as I see it"
    return f"You mean the {target.name} at {_place(target)}{whose * by_heading}."


def ambiguous(candidates: Sequence[Candidate]) -> str:
    likely = [c.object for c in candidates if c.probability >= candidates[0].probability / 5]
    if len(likely) > 1:
        question = f"Which one do you mean? {_counted(likely).capitalize()} could fit."
    else:
        question = f"Do you mean the {likely[0].name} at {_place(likely[0])}? I am not sure."
    return f"{question} Please say it again, with what it is near."


def things_named(text: str) -> list[str]:
    """Roughly, the sentence's noun phrases."""
    phrases = (phrase.strip() for phrase in _NOUN_PHRASE.findall(" ".join(text.lower().split())))
    return [phrase for phrase in phrases if not _NOT_THINGS.match(phrase.split()[-1])]


def not_found(unseen: Sequence[str], similar: Sequence[SceneObject]) -> str:
    missing = f"any {' or '.join(unseen[:2])}" if unseen else "anything that fits that"
    offer = f" I have seen {_counted(similar)}." if similar else ""
    return f"I have not seen {missing}.{offer}"


def _place(item: SceneObject) -> str:
    x, y = (round(value, 1) + 0.0 for value in item.center[:2])  # never -0.0
    return f"({x}, {y})"


def _counted(objects: Sequence[SceneObject]) -> str:
    counts = Counter(item.name for item in objects).most_common(3)
    return " and ".join(f"{n} {_plural(name)}" if n > 1 else f"one {name}" for name, n in counts)


def _plural(name: str) -> str:
    if name.endswith(("ch", "sh", "x", "ss")):
        return f"{name}es"
    if name.endswith("lf"):
        return f"{name[:-1]}ves"
    return name if name.endswith("s") else f"{name}s"
