"""A visit as a GIF: what the robot knows, what its camera sees, and what is said."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.picture import Mark, Panel, draw, legend_entries
from languagerefer_ros.grounding.answer import Answer, Status
from languagerefer_ros.messages.images import read_color, read_depth
from languagerefer_ros.pipeline.result import options_of
from languagerefer_ros.scene.objects import Pose2D, Scene
from languagerefer_ros.simulation.flat import furnished_flat

FRAME_MILLISECONDS = 400
PALETTE_SIZE = 96
# The camera's image dims with depth, which shows the shape of its plain-coloured surfaces.
NEAR_BRIGHTNESS, METRES_TO_DIM_BY_ONE = 1.15, 9.0
# Left, bottom, width and height, as shares of the frame.
_PLAN_AREA, _CAMERA_AREA = (0, 0, 0.65, 1), (0.66, 0.49, 0.32, 0.44)
_TEXT_LEFT, _COMMAND_TOP, _REPLY_TOP = 0.67, 0.46, 0.30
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
    frames = [
        _frame(moment) for number, moment in enumerate(moments) if moment.text or number % 2 == 0
    ]
    try:
        frames[0].save(
            path, save_all=True, append_images=frames[1:], duration=FRAME_MILLISECONDS, loop=0
        )
    except (ValueError, KeyError) as error:
        raise InputError(f"cannot save {path} as an animation: {error}") from None


def _frame(moment: Moment) -> Image.Image:
    figure = Figure(figsize=(9.6, 4.9), dpi=90)
    marks = _draw_plan(figure.add_axes(_PLAN_AREA), moment)
    figure.legend(
        handles=legend_entries(marks),
        loc="lower left",
        bbox_to_anchor=(_TEXT_LEFT, 0),
        ncols=3,
        fontsize=8,
        columnspacing=1.0,
        borderaxespad=0.1,
        frameon=False,
    )
    _draw_camera(figure.add_axes(_CAMERA_AREA), moment)
    if moment.text:
        _write(figure, _COMMAND_TOP, f"\u201c{moment.text}\u201d", "#111111")
    _write(figure, _REPLY_TOP, moment.reply if moment.text else "Looking around.", "#1668dc")
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    return picture.quantize(PALETTE_SIZE, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def _draw_plan(axes: Axes, moment: Moment) -> set[Mark]:
    """With the flat's true walls, which the robot may not have seen yet."""
    known = [item for item in moment.scene.objects if item.name != "wall"]
    panel = Panel(replace(moment.scene, objects=[*known, *_WALLS]), "")
    if moment.goal:
        panel = replace(panel, goals=[moment.goal])
    if moment.answer and moment.answer.status is Status.AMBIGUOUS:
        panel = replace(panel, candidates=options_of(moment.answer))
    elif moment.answer:
        panel = replace(panel, target=moment.answer.target)
    marks = draw(axes, panel)
    axes.set_aspect("auto")
    axes.set(xlim=(-0.25, 9.55), ylim=(-0.35, 7.35))
    axes.set_axis_off()
    return marks


def _draw_camera(axes: Axes, moment: Moment) -> None:
    brightness = NEAR_BRIGHTNESS - read_depth(moment.depth)[..., None] / METRES_TO_DIM_BY_ONE
    axes.imshow((read_color(moment.color) / 255 * brightness).clip(0, 1))
    axes.set_title("The simulated camera", size=10)
    axes.set_axis_off()


def _write(figure: Figure, top: float, line: str, color: str) -> None:
    wrapped = textwrap.fill(line, 32, max_lines=4)
    figure.text(_TEXT_LEFT, top, wrapped, size=12, color=color, va="top", parse_math=False)
