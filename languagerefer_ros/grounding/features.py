"""Geometry and word matches for the reference model. Nothing here is learned.

A view is the room turned so that the speaker faces +x, which puts "left" at +y. Rivals are
objects with a similar label: most sentences compare an object with its rivals.

Each named tuple lists input columns of the model. The factors, offsets and limits beside a column
only bring it to about unit size. They, and the order of the columns, belong to the shipped
weights: a change to either needs a new training run.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from languagerefer_ros.grounding.inputs import CERTAIN, OBJECT, ROBOT, SPEAKER, Rooms, Sentences
from languagerefer_ros.networks.layers import (
    APPEARANCE_FEATURES,
    appearance,
    box_gaps,
    columns_last,
    contact,
    lengths,
)
from languagerefer_ros.scene.boxes import (
    HEIGHT,
    SIZE,
    SIZE_X,
    SIZE_XY,
    SIZE_Y,
    XY,
    X,
    Y,
    Z,
    bottom_of,
    top_of,
)
from languagerefer_ros.scene.directions import QUARTER_TURN

LOG_BRIGHTNESS = 7  # the column of `appearance`
FAINT_RIVAL_POWER = 6  # keeps many faint rivals from adding up to a real one


class _Object(NamedTuple):
    z: Tensor
    bottom: Tensor
    top: Tensor
    log_height: Tensor
    log_length: Tensor
    log_area: Tensor
    from_centre: Tensor
    to_nearer_wall: Tensor
    to_farther_wall: Tensor
    rival_count: Tensor
    best_label_probability: Tensor
    total_label_probability: Tensor
    label_is_certain: Tensor
    has_front: Tensor
    is_object: Tensor
    is_robot: Tensor
    is_speaker: Tensor


class _Ranked(NamedTuple):
    """What an object is ranked by among its rivals. A difference of one is a clear lead."""

    z: Tensor
    top: Tensor
    log_height: Tensor
    log_length: Tensor
    log_area: Tensor
    log_volume: Tensor
    log_brightness: Tensor
    from_centre: Tensor
    to_corner: Tensor


class _Pair(NamedTuple):
    log_distance: Tensor
    distance: Tensor
    log_clearance: Tensor
    touching: Tensor
    j_above_i: Tensor
    vertical_gap: Tensor
    i_on_j: Tensor
    j_on_i: Tensor
    i_covered: Tensor  # the share of its footprint that j covers
    j_covered: Tensor
    j_ahead_of_i: Tensor  # as i faces; zero if it has no front
    j_left_of_i: Tensor
    i_ahead_of_j: Tensor
    i_left_of_j: Tensor
    j_larger: Tensor
    j_brighter: Tensor
    are_rivals: Tensor
    are_same: Tensor
    closest_by_centre: Tensor  # of its rivals, i is the closest to j
    closest_by_surface: Tensor
    farthest_by_centre: Tensor
    farthest_by_surface: Tensor


class _ViewObject(NamedTuple):
    """Each has two columns, for x and for y."""

    position: Tensor
    share_of_room: Tensor
    bearing: Tensor  # from the middle of the room
    log_size: Tensor
    to_upper_walls: Tensor  # those at +x and +y
    to_lower_walls: Tensor
    front: Tensor
    to_rivals: Tensor


class _ViewRanked(NamedTuple):
    forward: Tensor
    leftward: Tensor
    leftward_bearing: Tensor


class _ViewPair(NamedTuple):
    """Where j lies from i."""

    forward: Tensor
    leftward: Tensor
    forward_bearing: Tensor
    leftward_bearing: Tensor
    forward_gap: Tensor
    sideways_gap: Tensor
    left_from_centre: Tensor  # as seen from the middle of the room


_RANK_COLUMNS = 2  # rivals that have more, and rivals that have less
MATCH_FEATURES = 2 * 2  # two weightings of the labels, by a label's whole name and its last word
OBJECT_FEATURES = APPEARANCE_FEATURES + len(_Object._fields) + _RANK_COLUMNS * len(_Ranked._fields)
PAIR_FEATURES = len(_Pair._fields)
VIEW_OBJECT_FEATURES = 2 * len(_ViewObject._fields) + _RANK_COLUMNS * len(_ViewRanked._fields)
VIEW_PAIR_FEATURES = len(_ViewPair._fields)


def word_matches(rooms: Rooms, sentences: Sentences) -> Tensor:
    """How well each object's labels match each token: (batch, objects, tokens, MATCH_FEATURES)."""
    words = sentences.words
    # Cosines with each label's whole name and with its last word: (batch, tokens, labels).
    whole, last = (words @ vectors.T for vectors in rooms.label_vectors.unbind(1))
    # "trash can" and "white ##board" match two tokens together.
    together = (whole + whole.roll(-1, 1)) / (words + words.roll(-1, 1)).norm(dim=-1)[..., None]
    whole = torch.maximum(whole, torch.maximum(together, together.roll(1, 1)))
    cosines = [cosine.relu().square().mT for cosine in (whole, last)]
    # The square root lets a label that came second still be noticed.
    weights = (rooms.labels, rooms.labels.sqrt())
    matches = torch.stack([weight @ cosine for weight in weights for cosine in cosines], -1)
    return matches * sentences.mask[:, None, :, None]


def rivalry(rooms: Rooms) -> Tensor:
    """From 0 to 1, how likely two objects are to go by one name: (batch, i, j)."""
    whole, last = rooms.label_vectors.unbind(1)
    alike = (0.5 * (whole @ whole.T + last @ last.T)).relu().square()  # (labels, labels)
    overlap = rooms.labels @ alike @ rooms.labels.mT
    norms = (overlap.diagonal(dim1=1, dim2=2) + 1e-4).sqrt()
    off_diagonal = 1 - torch.eye(norms.shape[1], device=norms.device)
    return overlap / (norms[:, :, None] * norms[:, None]) * off_diagonal


def _ranks(columns: tuple[Tensor, ...], rivals: Tensor) -> Tensor:
    """Soft counts of the rivals that have more, then less, in k columns: (batch, objects, 2 k)."""
    values = torch.stack(list(columns), 1)  # (batch, k, objects)
    more = (values[:, :, None] - values[..., None]).sigmoid() * rivals[:, None]  # (batch, k, i, j)
    above = more.sum(-1).mT
    below = (rivals.sum(-1, keepdim=True) - above).relu()
    return torch.cat([above, below], -1).log1p() * 1.5


def object_features(rooms: Rooms, rivals: Tensor) -> Tensor:
    """What holds of an object in any view: (batch, objects, OBJECT_FEATURES)."""
    boxes, colour = rooms.boxes, appearance(rooms.colors)
    log_height, log_length = boxes[..., HEIGHT].log(), boxes[..., SIZE_XY].amax(-1).log()
    log_area = (boxes[..., SIZE_X] * boxes[..., SIZE_Y]).log()
    from_centre = boxes[..., XY].norm(dim=-1)
    to_walls = (rooms.room_size[:, None] - boxes[..., SIZE_XY]) / 2 - boxes[..., XY].abs()
    to_walls = to_walls.clamp(0, 4)
    best_label = rooms.labels.amax(-1)
    own = _Object(
        z=boxes[..., Z],
        bottom=bottom_of(boxes),
        top=top_of(boxes),
        log_height=log_height,
        log_length=log_length,
        log_area=log_area / 2,
        from_centre=from_centre.log1p(),
        to_nearer_wall=to_walls.amin(-1),
        to_farther_wall=to_walls.amax(-1),
        rival_count=rivals.sum(-1).log1p(),
        best_label_probability=best_label,
        total_label_probability=rooms.labels.sum(-1),
        label_is_certain=(best_label > CERTAIN).float(),
        has_front=(~rooms.fronts.isnan()).float(),
        is_object=(rooms.kinds == OBJECT).float() * 2,
        is_robot=(rooms.kinds == ROBOT).float() * 2,
        is_speaker=(rooms.kinds == SPEAKER).float() * 2,
    )
    ranked = _Ranked(
        z=own.z * 12,
        top=own.top * 12,
        log_height=log_height * 10,
        log_length=log_length * 10,
        log_area=log_area * 6,
        log_volume=(log_area + log_height) * 5,
        log_brightness=colour[..., LOG_BRIGHTNESS] * 8,
        from_centre=from_centre * 5,
        to_corner=to_walls.sum(-1) * 5,
    )
    return torch.cat([colour, torch.stack(list(own), -1), _ranks(ranked, rivals)], -1)


def pair_features(rooms: Rooms, rivals: Tensor) -> Tensor:
    """What holds between i and j in any view: (batch, i, j, PAIR_FEATURES)."""
    boxes = rooms.boxes
    offset, gap = box_gaps(boxes)
    distance, clearance = lengths(offset[:, XY]), lengths(gap.relu())
    x, y = (offset[:, XY] / (distance + 0.05)[:, None]).unbind(1)
    cos, sin = _headings(rooms.fronts)[:, :, None].unbind(-1)  # (batch, i, 1)
    ahead, left = (cos * x + sin * y) * 1.5, (cos * y - sin * x) * 1.5
    log_volume = boxes[..., SIZE].log().sum(-1)
    log_brightness = appearance(rooms.colors)[..., LOG_BRIGHTNESS]
    i_on_j, j_on_i, i_covered, j_covered = contact(boxes, gap)
    leads = _lead(torch.stack([-distance, -clearance, distance, clearance], 1), rivals)
    closest_by_centre, closest_by_surface, farthest_by_centre, farthest_by_surface = leads.unbind(1)
    pair = _Pair(
        log_distance=(distance + 0.1).log(),
        distance=distance.clamp(max=12) / 3,
        log_clearance=(clearance + 0.05).log(),
        touching=(-clearance * 4).exp(),
        j_above_i=offset[:, Z].clamp(-2, 2),
        vertical_gap=(gap[:, Z] * 2).tanh(),
        i_on_j=i_on_j,
        j_on_i=j_on_i,
        i_covered=i_covered,
        j_covered=j_covered,
        j_ahead_of_i=ahead,
        j_left_of_i=left,
        i_ahead_of_j=ahead.mT,
        i_left_of_j=left.mT,
        j_larger=(_j_minus_i(log_volume) / 2).tanh(),
        j_brighter=(_j_minus_i(log_brightness) * 2).tanh(),
        are_rivals=rivals * 2,
        are_same=torch.eye(boxes.shape[1], device=boxes.device).expand_as(rivals),
        closest_by_centre=closest_by_centre,
        closest_by_surface=closest_by_surface,
        farthest_by_centre=farthest_by_centre,
        farthest_by_surface=farthest_by_surface,
    )
    return columns_last(pair)


def _headings(yaws: Tensor) -> Tensor:
    """Unit vectors (..., 2), or zero where the yaw is NaN."""
    return torch.where(yaws.isnan()[..., None], 0.0, torch.stack([yaws.cos(), yaws.sin()], -1))


def _j_minus_i(values: Tensor) -> Tensor:
    """From (batch, objects) to (batch, i, j)."""
    return values[:, None] - values[..., None]


def _lead(merit: Tensor, rivals: Tensor) -> Tensor:
    """From -1 to 1, by how much i outdoes its best rival in `merit` (metres) towards j.

    The best rival's merit is a log-sum-exp over all objects, weighted by their rivalry with i.
    `merit` and the result are (batch, kinds of merit, i, j).
    """
    log_odds = merit.clamp(-12, 12) * 4
    others = log_odds.exp() * (1 - torch.eye(merit.shape[2], device=merit.device))
    best = (rivals.pow(FAINT_RIVAL_POWER)[:, None] @ others + 1e-25).log()
    return ((log_odds - best) / 2.5).tanh()


def in_view(boxes: Tensor, views: Tensor) -> Tensor:
    """Boxes (rows, objects, 6) in the frame of a speaker who faces `views` quarter turns."""
    angle = views[:, None] * QUARTER_TURN
    cos, sin = angle.cos().round(), angle.sin().round()
    x, y, z, size_x, size_y, height = boxes.unbind(-1)
    size = [cos.abs() * size_x + sin.abs() * size_y, sin.abs() * size_x + cos.abs() * size_y]
    return torch.stack([cos * x + sin * y, cos * y - sin * x, z, *size, height], -1)


def view_object_features(
    boxes: Tensor, room_size: Tensor, fronts: Tensor, rivals: Tensor
) -> Tensor:
    """Where each object lies, from arguments in the view: (rows, objects, VIEW_OBJECT_FEATURES)."""
    xy, size, half_room = boxes[..., XY], boxes[..., SIZE_XY], room_size[:, None] / 2 + 0.1
    bearing = xy / (xy.norm(dim=-1, keepdim=True) + 0.2)
    place = _ViewObject(
        position=xy.clamp(-8, 8) / 2,
        share_of_room=(xy / half_room).clamp(-2, 2),
        bearing=bearing,
        log_size=size.log() / 2,
        to_upper_walls=(half_room - xy - size / 2).relu().log1p(),
        to_lower_walls=(half_room + xy - size / 2).relu().log1p(),
        front=_headings(fronts),
        to_rivals=((rivals @ xy) - rivals.sum(-1, keepdim=True) * xy).tanh(),
    )
    ranked = _ViewRanked(
        forward=xy[..., X] * 10, leftward=xy[..., Y] * 10, leftward_bearing=bearing[..., Y] * 20
    )
    return torch.cat([*place, _ranks(ranked, rivals)], -1)


def view_pair_features(boxes: Tensor) -> Tensor:
    """From boxes in the view: (rows, i, j, VIEW_PAIR_FEATURES)."""
    x, y, _, size_x, size_y, _ = boxes.unbind(-1)
    forward, left = _j_minus_i(x), _j_minus_i(y)
    distance = (forward * forward + left * left).sqrt() + 0.05
    radius = (x.square() + y.square()).sqrt() + 0.2
    # Less its transpose, this is the cross product of i's bearing and j's.
    half_cross = (x / radius)[..., None] * (y / radius)[:, None]
    pair = _ViewPair(
        forward=forward.clamp(-6, 6) / 2,
        leftward=left.clamp(-6, 6) / 2,
        forward_bearing=forward / distance,
        leftward_bearing=left / distance,
        forward_gap=(forward.abs() * 2 - size_x[:, None] - size_x[..., None]).tanh(),
        sideways_gap=(left.abs() * 2 - size_y[:, None] - size_y[..., None]).tanh(),
        left_from_centre=((half_cross - half_cross.mT) * 4).tanh(),
    )
    return columns_last(pair)
