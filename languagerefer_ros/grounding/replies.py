"""What the robot says about an answer."""

from collections import Counter
from collections.abc import Sequence

from languagerefer_ros.grounding.answer import Candidate
from languagerefer_ros.scene.objects import SceneObject

NOT_A_COMMAND = 'That does not sound like a place to go. Try "go to the chair by the window".'
NO_SCENE = "I have not seen any objects yet."


def grounded(target: SceneObject) -> str:
    return f"You mean the {target.name} at {_place(target)}."


def ambiguous(candidates: Sequence[Candidate]) -> str:
    likely = [c.object for c in candidates if c.probability >= candidates[0].probability / 5]
    if len(likely) == 1:
        return f"I am not sure that you mean the {likely[0].name} at {_place(likely[0])}. Can you say it another way?"
    return f"Which one do you mean? {_counted(likely).capitalize()} could fit. Tell me what it is near."


def not_found(similar: Sequence[SceneObject]) -> str:
    if not similar:
        return "I have not seen anything like that."
    return f"I have seen {_counted(similar)}, but nothing that fits that description."


def _place(item: SceneObject) -> str:
    return f"({item.center[0]:.1f}, {item.center[1]:.1f})"


def _counted(objects: Sequence[SceneObject]) -> str:
    counts = Counter(item.name for item in objects).most_common(3)
    return " and ".join(f"{n} {_plural(name)}" if n > 1 else f"one {name}" for name, n in counts)


def _plural(name: str) -> str:
    if name.endswith(("ch", "sh", "x", "ss")):
        return f"{name}es"
    if name.endswith("lf"):
        return f"{name[:-1]}ves"
    return name if name.endswith("s") else f"{name}s"
