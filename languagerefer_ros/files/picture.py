"""Scenes seen from above, with what was asked of them."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Patch, Polygon

from languagerefer_ros.errors import InputError
from languagerefer_ros.scene.geometry import turned
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject

_COLORS = {
    "target": "#159447",
    "candidate": "#e08a00",
    "viewpoint": "#8a3ffc",
    "robot": "#333333",
    "goal": "#1668dc",
}
_MOST_NAMED = 150


@dataclass(frozen=True)
class Panel:
    scene: Scene
    title: str
    target: SceneObject | None = None
    candidates: Sequence[SceneObject] = ()
    viewpoint: float | None = None
    goal: Pose2D | None = None
    expected: Sequence[float] | None = None  # where the target should be


def save_picture(path: Path, panels: Sequence[Panel], side: float = 0.0) -> None:
    columns = min(len(panels), 3 if len(panels) != 4 else 2)
    rows, side = math.ceil(len(panels) / columns), side or (9.0 if len(panels) == 1 else 5.6)
    figure = Figure(figsize=(side * columns, side * rows + 0.4), layout="constrained")
    for number, panel in enumerate(panels, 1):
        draw(figure.add_subplot(rows, columns, number), panel)
    if any(panel.candidates for panel in panels):
        legend = [Patch(color=color, label=name) for name, color in _COLORS.items()]
        figure.legend(handles=legend, loc="outside lower center", ncols=len(legend), frameon=False)
    try:
        figure.savefig(path, dpi=100)
    except ValueError as error:
        raise InputError(f"cannot save {path}: {error}") from None


def draw(axes: Axes, panel: Panel) -> None:
    objects = [item for item in panel.scene.objects if item.name not in ("floor", "ceiling")]
    for item in sorted(objects, key=lambda item: item.top if item.name != "wall" else -math.inf):
        fill = np.array(item.color or (190, 190, 190)) / 255 * 0.55 + 0.45
        axes.add_patch(
            Polygon(item.corners, facecolor=fill, edgecolor="#777777", linewidth=0.6, alpha=0.85)
        )
        if item.name != "wall" and len(objects) <= _MOST_NAMED:
            # The name of something that carries another gives way to that one's.
            loaded = any(
                item.top < o.top < item.top + 1
                and o.name != "wall"
                and math.dist(o.center[:2], item.center[:2]) < 0.25
                for o in objects
            )
            x, y = item.center[0], item.center[1] - 0.24 * loaded
            axes.text(
                x, y, item.name, size=7.5, ha="center", va="center", zorder=5, parse_math=False
            )
        if item.front_yaw is not None:
            local = turned(item.corners - item.center[:2], -item.front_yaw)
            front = item.corners[local[:, 0].argsort()[2:]]
            axes.plot(*front.T, color="#555555", linewidth=1.6)
    for item in [panel.target] if panel.target else panel.candidates:
        color = _COLORS["target" if panel.target else "candidate"]
        axes.add_patch(Polygon(item.corners, fill=False, edgecolor=color, linewidth=3, zorder=4))
    for pose, name in ((panel.scene.robot, "robot"), (panel.goal, "goal")):
        if pose:
            axes.add_patch(
                Circle(
                    (pose.x, pose.y), 0.2, fill=False, color=_COLORS[name], linewidth=2, zorder=6
                )
            )
            _arrow(axes, pose, 0.4, _COLORS[name])
    if panel.expected:
        axes.plot(
            *panel.expected[:2], "x", color="#c0262d", markersize=13, markeredgewidth=2.5, zorder=7
        )
    axes.set_aspect("equal", "datalim")
    axes.autoscale_view()
    if panel.viewpoint is not None:
        (left, right), (_, top) = axes.get_xlim(), axes.get_ylim()
        length = (right - left) / 12
        _arrow(
            axes,
            Pose2D(left + length * 1.2, top - length * 1.2, panel.viewpoint),
            length,
            _COLORS["viewpoint"],
        )
    lines = (textwrap.fill(line, 58, max_lines=3) for line in panel.title.splitlines()[:4])
    axes.set_title("\n".join(lines), size=11, parse_math=False)
    axes.tick_params(labelsize=8)


def _arrow(axes: Axes, pose: Pose2D, length: float, color: str) -> None:
    dx, dy = length * math.cos(pose.yaw), length * math.sin(pose.yaw)
    axes.arrow(
        pose.x, pose.y, dx, dy, width=length / 14, color=color, length_includes_head=True, zorder=6
    )
