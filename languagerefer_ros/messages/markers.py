"""RViz markers. Each node owns its namespaces, so that none erases another's."""

from collections.abc import Sequence
from typing import Any

from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.messages.plain import Plain, pose, vector
from languagerefer_ros.scene.objects import STRUCTURE_LABELS, Pose2D, SceneObject
from languagerefer_ros.scene.places import Room, Spot

_WHITE, _GREY = (255.0, 255.0, 255.0), (170.0, 170.0, 170.0)
_GREEN, _AMBER, _BLUE = (40.0, 200.0, 90.0), (255.0, 170.0, 0.0), (60.0, 130.0, 255.0)
_MARKER = "visualization_msgs/Marker"
_ARROW, _CUBE, _LINE_STRIP, _TEXT, _DELETE = 0, 1, 4, 9, 2  # that message's constants


class Markers:
    """Remembers what it drew last, to delete what is no longer there."""

    def __init__(self) -> None:
        self._drawn: set[tuple[str, int]] = set()

    def objects(self, objects: Sequence[SceneObject], header: Any) -> Plain:
        markers = []
        for item in objects:
            structure = item.name in STRUCTURE_LABELS
            markers.append(_box("objects", item, item.color or _GREY, 0.1 if structure else 0.5))
            if not structure:
                above = pose(*item.center[:2], item.top + 0.1, 0.0)
                markers.append(_name("labels", item.name, above, 0.12))
        return self._array(markers, header)

    def answer(
        self, answer: Answer, header: Any, rooms: Sequence[Room] = (), spots: Sequence[Spot] = ()
    ) -> Plain:
        color = _GREEN if answer.target else _AMBER
        likely = [candidate for candidate in answer.candidates if candidate.probability > 0.05]
        markers = [
            _box("candidates", c.object, color, 0.2 + 0.7 * c.probability, 0.04) for c in likely
        ]
        for best in likely[:1]:
            above = pose(*best.object.center[:2], best.object.top + 0.3, answer.viewpoint.yaw)
            markers.append(_marker("viewpoint", _ARROW, above, (0.5, 0.04, 0.04), _BLUE))
        return self._array([*markers, *_places(rooms, spots)], header)

    def goal(self, goal: Pose2D | None, header: Any) -> Plain:
        places = [pose(goal.x, goal.y, 0.05, goal.yaw)] if goal else []
        arrows = [_marker("goal", _ARROW, place, (0.5, 0.08, 0.08), _GREEN) for place in places]
        return self._array(arrows, header)

    def _array(self, markers: list[Plain], header: Any) -> Plain:
        for number, marker in enumerate(markers):
            marker.header, marker.id = header, number
        drawn = {(marker.ns, marker.id) for marker in markers}
        stale, self._drawn = sorted(self._drawn - drawn), drawn
        deleted = [Plain(_MARKER, header=header, ns=ns, id=n, action=_DELETE) for ns, n in stale]
        return Plain("visualization_msgs/MarkerArray", markers=markers + deleted)


def _places(rooms: Sequence[Room], spots: Sequence[Spot]) -> list[Plain]:
    markers = []
    for room in rooms:
        x, y, floor = room.center
        markers.append(_name("rooms", room.name, pose(x, y, floor + 2.2, 0.0), 0.3))
        if room.outline:
            outline = _marker(
                "rooms", _LINE_STRIP, pose(0, 0, floor + 0.02, 0), (0.03, 0, 0), _BLUE
            )
            corners = [*room.outline, room.outline[0]]
            outline.points = [Plain("geometry_msgs/Point", x=x, y=y, z=0.0) for x, y in corners]
            markers.append(outline)
    for spot in spots:
        x, y, z = spot.pose.x, spot.pose.y, spot.z or 0.0
        arrow = pose(x, y, z + 0.05, spot.pose.yaw)
        markers.append(_marker("spots", _ARROW, arrow, (0.4, 0.06, 0.06), _BLUE))
        markers.append(_name("spots", spot.name, pose(x, y, z + 0.3, 0.0), 0.15))
    return markers


def _name(namespace: str, text: str, place: Plain, height: float) -> Plain:
    marker = _marker(namespace, _TEXT, place, (height, height, height), _WHITE)
    marker.text = text
    return marker


def _box(
    namespace: str, item: SceneObject, rgb: Sequence[float], alpha: float, grown: float = 0.005
) -> Plain:
    size = [extent + grown for extent in item.size]
    return _marker(namespace, _CUBE, pose(*item.center, item.yaw), size, rgb, alpha)


def _marker(
    namespace: str,
    kind: int,
    place: Plain,
    size: Sequence[float],
    rgb: Sequence[float],
    alpha: float = 1.0,
) -> Plain:
    color = Plain("std_msgs/ColorRGBA", r=rgb[0] / 255, g=rgb[1] / 255, b=rgb[2] / 255, a=alpha)
    return Plain(_MARKER, ns=namespace, type=kind, pose=place, scale=vector(*size), color=color)
