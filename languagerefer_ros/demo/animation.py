"""A visit as a GIF: what the robot knows, what its camera sees, and what is said."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.picture import Panel, draw
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.messages.images import read_color, read_depth
from languagerefer_ros.scene.objects import Pose2D, Scene
from languagerefer_ros.simulation.flat import furnished_flat

MILLISECONDS = 400  # a frame
_WALLS = [item for item in furnished_flat().objects if item.name == "wall"]


@dataclass(frozen=True)
class Moment:
    scene: Scene
    color: Any  # sensor_msgs/Image
    depth: Any
    text: str = ""
    reply: str = ""
    answer: Answer | None = None
    goal: Pose2D | None = None


def save_animation(path: Path, moments: Sequence[Moment]) -> None:
    """The tour plays at twice the speed."""
    frames = [_frame(m) for number, m in enumerate(moments) if m.text or number % 2 == 0]
    try:
        frames[0].save(path, save_all=True, append_images=frames[1:], duration=MILLISECONDS, loop=0)
    except (ValueError, KeyError) as error:
        raise InputError(f"cannot save {path} as an animation: {error}") from None


def _frame(moment: Moment) -> Image.Image:
    figure = Figure(figsize=(9.6, 4.9), dpi=90)
    plan, camera = figure.add_axes((0, 0, 0.65, 1)), figure.add_axes((0.66, 0.49, 0.32, 0.44))
    answer = moment.answer
    asks = answer and answer.status is Status.AMBIGUOUS
    offered = (
        [c.object for c in answer.candidates if c.probability > 0.05] if answer and asks else []
    )
    draw(
        plan, Panel(moment.scene, "", answer.target if answer else None, offered, goal=moment.goal)
    )
    for wall in _WALLS:
        plan.fill(*wall.corners.T, color="#8a8a8a", linewidth=0, zorder=3)
    plan.set_aspect("auto")
    plan.set(xlim=(-0.25, 9.55), ylim=(-0.35, 7.35))
    shade = 1.15 - read_depth(moment.depth)[..., None] / 9
    camera.imshow((read_color(moment.color) / 255 * shade).clip(0, 1))
    camera.set_title("The simulated camera", size=10)
    for axes in (plan, camera):
        axes.set_axis_off()
    lines = (f"\u201c{moment.text}\u201d", moment.reply) if moment.text else ("", "Looking around.")
    for top, line, color in zip((0.43, 0.27), lines, ("#111111", "#1668dc"), strict=True):
        wrapped = textwrap.fill(line, 32, max_lines=4)
        figure.text(0.67, top, wrapped, size=12, color=color, va="top", parse_math=False)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())[..., :3])
    return picture.quantize(96, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
