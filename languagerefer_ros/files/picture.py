"""Scenes seen from above, with what was asked of them."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Polygon

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.picture_labels import Label, Labels
from languagerefer_ros.scene.geometry import turned
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject

MAX_NAMED = 150  # objects; the largest are named first
LARGE_SIDE, SMALL_SIDE, LEGEND_HEIGHT = 9.0, 5.6, 0.5  # inches
MAX_OBJECTS_WHEN_SMALL = 60
LEGEND_ENTRY_WIDTH = 1.35  # inches
TITLE_COLUMNS_PER_INCH = 10
POSE_RADIUS, POSE_ARROW = 0.2, 0.4  # metres
VIEWPOINT_ARROW = 1 / 12  # of the plan's width
TINT = 0.55  # how much of an object's colour its fill has; the rest is white
NO_COLOR = (190, 190, 190)


class Mark(Enum):
    """What can be drawn, with its name in the legend."""

    OBJECT = "object"
    FRONT = "its front"
    WALL = "wall"
    ROOM = "room"
    SPOT = "spot"
    TARGET = "target"
    CANDIDATE = "candidate"
    EXPECTED = "expected"
    VIEWPOINT = "viewpoint"
    ROBOT = "robot"
    SPEAKER = "speaker"
    GOAL = "goal"


# The plan and its legend share these. A higher zorder is drawn later.
_AREAS: dict[Mark, dict[str, Any]] = {
    Mark.ROOM: {"fill": False, "edgecolor": "#9db4cf", "linestyle": "--", "zorder": 0},
    Mark.WALL: {"facecolor": "#00000022", "linewidth": 0, "zorder": 1},
    Mark.OBJECT: {"facecolor": "#dddddd", "edgecolor": "#666666", "linewidth": 0.6, "zorder": 2},
    Mark.TARGET: {"fill": False, "edgecolor": "#12753a", "linewidth": 2.5, "zorder": 4},
    Mark.CANDIDATE: {"fill": False, "edgecolor": "#c76a00", "linewidth": 2.5, "zorder": 4},
}
_SYMBOLS: dict[Mark, dict[str, Any]] = {
    Mark.FRONT: {"color": "#444444", "linewidth": 1.8, "zorder": 3},
    Mark.SPOT: {"color": "#6f8db0", "marker": "D", "linestyle": "", "zorder": 3},
    Mark.EXPECTED: {"color": "#c0262d", "marker": "x", "linestyle": "", "zorder": 7}
    | {"markersize": 12, "markeredgewidth": 2.5},
}
_ARROW_COLORS = {
    Mark.VIEWPOINT: "#8a3ffc",
    Mark.ROBOT: "#222222",
    Mark.SPEAKER: "#d02c8c",
    Mark.GOAL: "#1668dc",
}
_ARROW_ZORDER, _LABEL_ZORDER = 5, 6
_FILL_OPACITY = 0.7
_NAME_STYLE = {"size": 7.5, "bbox": {"facecolor": "#ffffffb0", "linewidth": 0, "pad": 0.5}}
_HIGHLIGHTED_NAME_STYLE = _NAME_STYLE | {"weight": "bold"}
_ROOM_STYLE = {"size": 11, "style": "italic", "color": "#7f9bbd"}
_SPOT_STYLE = {"size": 8, "style": "italic", "color": "#55759b"}


@dataclass(frozen=True)
class Panel:
    scene: Scene
    title: str
    target: SceneObject | None = None
    candidates: Sequence[SceneObject] = ()  # numbered from 1, and shown if there is no target
    viewpoint: float | None = None
    goals: Sequence[Pose2D] = ()  # numbered from 1, if there are several
    expected: Sequence[float] | None = None  # where the target should be


def save_picture(path: Path, panels: Sequence[Panel], side: float = 0.0) -> None:
    """`side` is each panel's, in inches."""
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = math.ceil(len(panels) / columns)
    is_crowded = any(len(panel.scene.objects) > MAX_OBJECTS_WHEN_SMALL for panel in panels)
    side = side or (LARGE_SIDE if len(panels) == 1 or is_crowded else SMALL_SIDE)
    figure = Figure(figsize=(side * columns, side * rows + LEGEND_HEIGHT), layout="constrained")
    marks: set[Mark] = set()
    for number, panel in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, number)
        marks |= draw(axes, panel)
        _set_title(axes, panel.title, int(side * TITLE_COLUMNS_PER_INCH))
    if marks:
        entries_per_row = int(side * columns / LEGEND_ENTRY_WIDTH)
        figure.legend(
            handles=legend_entries(marks),
            loc="outside lower center",
            ncols=entries_per_row,
            frameon=False,
        )
    try:
        figure.savefig(path, dpi=100)
    except ValueError as error:
        raise InputError(f"cannot save {path}: {error}") from None


def draw(axes: Axes, panel: Panel) -> set[Mark]:
    """Draw the plan, and return the marks that its legend needs."""
    scene, plan = panel.scene, _Plan(axes)
    # Labels get their places in this order, so the most important come first.
    if panel.target:
        plan.highlight(Mark.TARGET, panel.target, "")
    else:
        for number, item in enumerate(panel.candidates, 1):
            plan.highlight(Mark.CANDIDATE, item, str(number))
    for number, goal in enumerate(panel.goals, 1):
        plan.pose(Mark.GOAL, goal, f"goal {number}" if len(panel.goals) > 1 else "")
    for mark, pose in ((Mark.ROBOT, scene.robot), (Mark.SPEAKER, scene.speaker)):
        if pose:
            plan.pose(mark, pose)
    if panel.expected:
        plan.symbol(Mark.EXPECTED, [panel.expected[:2]])
    plan.places(scene)
    plan.objects(scene.objects)
    axes.set_aspect("equal", "datalim")
    axes.autoscale_view()
    axes.tick_params(labelsize=8)
    if panel.viewpoint is not None:
        plan.viewpoint(panel.viewpoint)
    axes.add_artist(Labels(axes, plan.labels)).set_zorder(_LABEL_ZORDER)
    return plan.marks


def legend_entries(marks: Collection[Mark]) -> list[Artist]:
    return [_legend_entry(mark) for mark in Mark if mark in marks]


def _legend_entry(mark: Mark) -> Artist:
    if mark in _AREAS:
        return Patch(label=mark.value, **_AREAS[mark])
    if mark in _SYMBOLS:
        return Line2D([], [], label=mark.value, **_SYMBOLS[mark])
    marker = r"$\rightarrow$" if mark is Mark.VIEWPOINT else "o"
    entry = Line2D([], [], label=mark.value, color=_ARROW_COLORS[mark], marker=marker)
    entry.set(linestyle="", markersize=11, markerfacecolor="none", markeredgewidth=1.8)
    return entry


class _Plan:
    """Draws on the axes, and collects the labels and the kinds of mark that it has used."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._named: set[str] = set()  # ids
        self.marks: set[Mark] = set()
        self.labels: list[Label] = []

    def area(self, mark: Mark, outline: Any, **style: Any) -> None:
        self._axes.add_patch(Polygon(outline, **_AREAS[mark] | style))
        self.marks.add(mark)

    def symbol(self, mark: Mark, points: Any) -> None:
        self._axes.plot(*np.transpose(points), **_SYMBOLS[mark])
        self.marks.add(mark)

    def highlight(self, mark: Mark, item: SceneObject, text: str) -> None:
        self.area(mark, item.corners)
        # No label may hide a small object's outline.
        clearance = min(POSE_RADIUS, max(item.size[:2]) / 2)
        self.labels.append(_badge(text, item.center, _AREAS[mark]["edgecolor"], clearance))
        self.labels.append(Label(item.name, item.center, _HIGHLIGHTED_NAME_STYLE))
        self._named.add(item.id)

    def pose(self, mark: Mark, pose: Pose2D, text: str = "") -> None:
        color, place = _ARROW_COLORS[mark], (pose.x, pose.y)
        self._axes.add_patch(
            Circle(place, POSE_RADIUS, fill=False, color=color, linewidth=2, zorder=_ARROW_ZORDER)
        )
        self._arrow(mark, pose, POSE_ARROW)
        self.labels.append(_badge(text, place, color, POSE_RADIUS))

    def places(self, scene: Scene) -> None:
        for room in scene.rooms:
            if len(room.outline):
                self.area(Mark.ROOM, room.outline)
            self.labels.append(Label(room.name, room.center, _ROOM_STYLE, leader_color=None))
        for spot in scene.spots:
            place = (spot.pose.x, spot.pose.y)
            self.symbol(Mark.SPOT, [place])
            self.labels.append(Label(spot.name, place, _SPOT_STYLE, clearance=POSE_RADIUS / 2))

    def objects(self, objects: Sequence[SceneObject]) -> None:
        """The largest footprints first, so that they hide no smaller one."""
        things = []
        for item in sorted(objects, key=lambda item: item.size[0] * item.size[1], reverse=True):
            if item.name == "wall":
                self.area(Mark.WALL, item.corners)
            elif item.name not in ("floor", "ceiling"):
                self._object(item)
                things.append(item)
        for item in things[:MAX_NAMED]:
            if item.id not in self._named:
                self.labels.append(Label(item.name, item.center, _NAME_STYLE))

    def viewpoint(self, yaw: float) -> None:
        """An arrow in a strip of its own, above the scene."""
        (left, right), (_, top) = self._axes.get_xlim(), self._axes.get_ylim()
        length = (right - left) * VIEWPOINT_ARROW
        x, y = left + length, top + length / 2
        tail = Pose2D(x - length / 2 * math.cos(yaw), y - length / 2 * math.sin(yaw), yaw)
        self._arrow(Mark.VIEWPOINT, tail, length)
        self.labels.append(Label("", (x, y), clearance=length / 2))

    def _object(self, item: SceneObject) -> None:
        color = np.array(item.color or NO_COLOR) / 255
        self.area(Mark.OBJECT, item.corners, facecolor=(*(TINT * color + 1 - TINT), _FILL_OPACITY))
        if item.front_yaw is not None:
            ahead = turned(item.corners - item.center[:2], -item.front_yaw)[:, 0]
            self.symbol(Mark.FRONT, item.corners[ahead.argsort()[-2:]])

    def _arrow(self, mark: Mark, tail: Pose2D, length: float) -> None:
        self._axes.arrow(
            tail.x,
            tail.y,
            length * math.cos(tail.yaw),
            length * math.sin(tail.yaw),
            width=length / 14,
            color=_ARROW_COLORS[mark],
            length_includes_head=True,
            zorder=_ARROW_ZORDER,
        )
        self.marks.add(mark)


def _badge(text: str, anchor: Sequence[float], color: str, clearance: float) -> Label:
    box = {"facecolor": color, "linewidth": 0, "pad": 1.5}
    style = {"size": 11, "weight": "bold", "color": "white", "bbox": box}
    return Label(text, anchor, style, leader_color=color, leader_width=1.3, clearance=clearance)


def _set_title(axes: Axes, title: str, columns: int) -> None:
    lines = (textwrap.fill(line, columns, max_lines=3) for line in title.splitlines()[:4])
    axes.set_title("\n".join(lines), size=11, parse_math=False)
