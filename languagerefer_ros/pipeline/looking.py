"""The grounder's side of a search for names that the detector has not been looking for."""

from collections.abc import Collection, Iterable, Sequence

from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.scene.objects import Scene, SceneObject

MOST_NAMES = 3  # of one sentence


def names_to_seek(answer: Answer, listed: Collection[str]) -> list[str]:
    """None where the answer moves or halts the robot, for then it must not be held back."""
    if answer.target or answer.halts:
        return []
    return [name for name in answer.unseen if name not in listed][:MOST_NAMES]


def looking_for(names: Sequence[str]) -> str:
    return f"I am looking for any {' or '.join(names)} in what I have seen."


class SearchProgress:
    """What the detector has said. Its findings reach the grounder by way of the labeler."""

    def __init__(self) -> None:
        self.listed: frozenset[str] = frozenset()
        self._found_names: set[str] = set()

    def hear(self, names: Iterable[str], found: Iterable[SceneObject]) -> None:
        self.listed = frozenset(names)
        self._found_names.update(item.name for item in found)

    def has_ended(self, names: Collection[str], scene: Scene) -> bool:
        coming = self._found_names.intersection(names) - {item.name for item in scene.objects}
        return self.listed.issuperset(names) and not coming
