"""RViz markers. Each node owns its namespaces, so that none erases another's."""

from collections.abc import Sequence
from typing import Any

from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.messages.interfaces import pose, vector
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, Pose2D, SceneObject

_WHITE, _GREY = (255.0, 255.0, 255.0), (170.0, 170.0, 170.0)
_GREEN, _AMBER, _BLUE = (40.0, 200.0, 90.0), (255.0, 170.0, 0.0), (60.0, 130.0, 255.0)


class Markers:
    """Remembers what it drew last, to delete what is no longer there."""

    def __init__(self) -> None:
        self._drawn: set[tuple[str, int]] = set()

    def objects(self, objects: Sequence[SceneObject], header: Header) -> Any:
        markers = []
        for item in objects:
            structure = item.name in STRUCTURE_LABELS
            markers.append(_box("objects", item, item.color or _GREY, 0.1 if structure else 0.5))
            if not structure:
                above = pose(*item.center[:2], item.top + 0.1, 0.0)
                markers.append(
                    _marker("labels", Marker.TEXT_VIEW_FACING, above, (0.1, 0.1, 0.12), _WHITE)
                )
                markers[-1].text = item.name
        return self._array(markers, header)

    def answer(self, answer: Answer, header: Header) -> Any:
        color = _GREEN if answer.target else _AMBER
        likely = [candidate for candidate in answer.candidates if candidate.probability > 0.05]
        markers = [
            _box("candidates", c.object, color, 0.2 + 0.7 * c.probability, 0.04) for c in likely
        ]
        for best in likely[:1]:
            above = pose(*best.object.center[:2], best.object.top + 0.3, answer.viewpoint.yaw)
            markers.append(_marker("viewpoint", Marker.ARROW, above, (0.5, 0.04, 0.04), _BLUE))
        return self._array(markers, header)

    def goal(self, goal: Pose2D, header: Header) -> Any:
        place = pose(goal.x, goal.y, 0.05, goal.yaw)
        return self._array(
            [_marker("goal", Marker.ARROW, place, (0.5, 0.08, 0.08), _GREEN)], header
        )

    def _array(self, markers: list[Any], header: Header) -> Any:
        for number, marker in enumerate(markers):
            marker.header, marker.id = header, number
        drawn = {(marker.ns, marker.id) for marker in markers}
        stale, self._drawn = self._drawn - drawn, drawn
        deleted = [
            Marker(header=header, ns=ns, id=number, action=Marker.DELETE) for ns, number in stale
        ]
        return MarkerArray(markers=markers + deleted)


def _box(
    namespace: str, item: SceneObject, rgb: Sequence[float], alpha: float, grown: float = 0.005
) -> Any:
    size = [extent + grown for extent in item.size]
    return _marker(namespace, Marker.CUBE, pose(*item.center, item.yaw), size, rgb, alpha)


def _marker(
    namespace: str,
    kind: int,
    place: Any,
    size: Sequence[float],
    rgb: Sequence[float],
    alpha: float = 1.0,
) -> Any:
    color = ColorRGBA(r=rgb[0] / 255, g=rgb[1] / 255, b=rgb[2] / 255, a=alpha)
    return Marker(ns=namespace, type=kind, pose=place, scale=vector(*size), color=color)
