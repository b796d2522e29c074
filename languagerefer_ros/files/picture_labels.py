"""Names on a plan, placed so that none overprints another."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from languagerefer_ros.scene.geometry import Array

# Lengths are in typographic points. The costs were chosen by eye, on ScanNet's fullest rooms.
MAX_SHIFT = 64.0  # from a label to its anchor
SHIFT_STEP = 4.0
PADDING = 1.5  # around a label's text
COVERED_ANCHOR_COST = 30.0  # of hiding what another label names, as a length of shift
COVERED_LEADER_COST = 6.0  # for each sample of a leader line that lies under a label
LEADER_SAMPLES = 8


@dataclass(frozen=True)
class Label:
    text: str
    anchor: Sequence[float]  # x and y of what it names, in the scene's frame
    style: Mapping[str, Any] = field(default_factory=dict)  # matplotlib's text properties
    leader_color: str | None = "#555555"  # of the line to its anchor, drawn if it had to move
    leader_width: float = 0.5
    clearance: float = 0.0  # metres around the anchor that no label may cover


class Labels(Artist):
    """Greedy label placement: each label in turn takes the cheapest free place near its anchor.

    A label with no free place is left out. Places are chosen when the figure is drawn, since only
    then is the scale known.
    """

    def __init__(self, axes: Axes, labels: Sequence[Label]) -> None:
        super().__init__()
        self._plan, self._labels = axes, labels
        self.shown: list[Text] = []  # at the last drawing
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        if not self._labels:
            return
        leaders, self.shown = self._place(renderer)
        for artist in (*leaders, *self.shown):
            artist.draw(renderer)

    def _place(self, renderer: RendererBase) -> tuple[list[Line2D], list[Text]]:
        point = float(np.asarray(renderer.points_to_pixels(1.0)))
        anchors = self._plan.transData.transform([label.anchor[:2] for label in self._labels])
        page = _Page(self._plan.bbox.get_points(), anchors, point)
        origin, one_metre_east = self._plan.transData.transform([(0, 0), (1, 0)])
        pixels_per_metre = abs(one_metre_east[0] - origin[0])
        for label, anchor in zip(self._labels, anchors, strict=True):
            if label.clearance:
                page.occupy(anchor, np.full(2, label.clearance * pixels_per_metre))
        leaders, texts = [], []
        for label, anchor in zip(self._labels, anchors, strict=True):
            if not label.text:
                continue
            text = self._text(label)
            half_size = np.array(text.get_window_extent(renderer).size) / 2 + PADDING * point
            center = page.cheapest_place(anchor, half_size)
            if center is None:
                continue
            page.occupy(center, half_size)
            text.set_position((center[0], center[1]))
            texts.append(text)
            end = anchor.clip(center - half_size, center + half_size)
            if label.leader_color and (end != anchor).any():
                page.add_leader(anchor, end)
                leaders.append(_leader(label, anchor, end))
        return leaders, texts

    def _text(self, label: Label) -> Text:
        text = Text(text=label.text, ha="center", va="center", parse_math=False, **label.style)
        text.set(figure=self._plan.figure, transform=IdentityTransform())
        return text


class _Page:
    """What has been put on the plan so far, in pixels."""

    def __init__(self, bounds: Array, anchors: Array, point: float) -> None:
        self._bounds, self._anchors, self._point = bounds, anchors, point
        self._centers, self._half_sizes = np.zeros((0, 2)), np.zeros((0, 2))
        self._leader_samples = np.zeros((0, 2))
        steps = np.arange(-MAX_SHIFT, MAX_SHIFT + SHIFT_STEP, SHIFT_STEP)
        shifts = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        self._shifts = shifts[np.linalg.norm(shifts, axis=1) <= MAX_SHIFT] * point

    def occupy(self, center: Array, half_size: Array) -> None:
        self._centers = np.vstack([self._centers, center])
        self._half_sizes = np.vstack([self._half_sizes, half_size])

    def add_leader(self, start: Array, end: Array) -> None:
        samples = np.linspace(start, end, LEADER_SAMPLES)
        self._leader_samples = np.vstack([self._leader_samples, samples])

    def cheapest_place(self, anchor: Array, half_size: Array) -> Array | None:
        """The centre for a label of this size, or None if every place in reach is taken."""
        low, high = self._bounds
        places = anchor + self._shifts
        places = places[((places - half_size >= low) & (places + half_size <= high)).all(axis=1)]
        places = places[_count_within(places, self._centers, self._half_sizes + half_size) == 0]
        if not len(places):
            return None
        other_anchors = self._anchors[(self._anchors != anchor).any(axis=1)]
        ends = anchor.clip(places - half_size, places + half_size)
        own_leaders = np.linspace(anchor, ends, LEADER_SAMPLES).reshape(-1, 2)
        under_labels = _count_within(own_leaders, self._centers, self._half_sizes)
        covered_samples = under_labels.reshape(LEADER_SAMPLES, -1).sum(axis=0)
        covered_samples += _count_within(places, self._leader_samples, half_size)
        costs = (
            np.linalg.norm(places - anchor, axis=1) / self._point
            + COVERED_ANCHOR_COST * _count_within(places, other_anchors, half_size)
            + COVERED_LEADER_COST * covered_samples
        )
        return places[costs.argmin()]


def _count_within(points: Array, centers: Array, half_sizes: Array) -> Array:
    """For each point, how many of the rectangles hold it."""
    within_x = np.abs(points[:, :1] - centers[:, 0]) < half_sizes[..., 0]
    within_y = np.abs(points[:, 1:] - centers[:, 1]) < half_sizes[..., 1]
    return np.count_nonzero(within_x & within_y, axis=1)


def _leader(label: Label, anchor: Array, end: Array) -> Line2D:
    xs, ys = np.column_stack([anchor, end])
    line = Line2D(xs, ys, color=label.leader_color, linewidth=label.leader_width)
    line.set(marker="o", markersize=3 * label.leader_width, markevery=[0])
    return line
