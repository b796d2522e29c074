"""Geometry and word matches for the reference model. Nothing here is learned.

A view is the room turned so that the speaker faces +x, which puts "left" at +y. Rivals are
objects with a similar label: most sentences compare an object with its rivals.
"""

import torch
from torch import Tensor

from languagerefer_ros.grounding.inputs import Rooms, Sentences
from languagerefer_ros.networks.layers import APPEARANCE_FEATURES, appearance, box_gaps, contact

MATCH_FEATURES = 4
OBJECT_FEATURES = APPEARANCE_FEATURES + 17 + 2 * 9
PAIR_FEATURES = 22
VIEW_OBJECT_FEATURES = 16 + 2 * 3
VIEW_PAIR_FEATURES = 7


def word_matches(rooms: Rooms, sentences: Sentences) -> Tensor:
    """How well each object's labels match each token: (batch, objects, tokens, 4)."""
    words = sentences.words
    whole, last = (words @ vectors.T for vectors in rooms.label_vectors.unbind(1))
    # "trash can" and "white ##board" match two tokens together.
    together = (whole + whole.roll(-1, 1)) / (words + words.roll(-1, 1)).norm(dim=-1)[..., None]
    whole = torch.maximum(whole, torch.maximum(together, together.roll(1, 1)))
    cosines = [cosine.clamp(min=0).square().mT for cosine in (whole, last)]
    # The root lets a label that came second still be noticed.
    weights = (rooms.labels, rooms.labels.sqrt())
    matches = torch.stack([weight @ cosine for weight in weights for cosine in cosines], -1)
    return matches * sentences.mask[:, None, :, None]


def rivalry(rooms: Rooms) -> Tensor:
    """From 0 to 1, how likely two objects are to go by one name: (batch, i, j)."""
    whole, last = rooms.label_vectors.unbind(1)
    alike = (0.5 * (whole @ whole.T + last @ last.T)).clamp(min=0).square()
    overlap = rooms.labels @ alike @ rooms.labels.mT
    own = (overlap.diagonal(dim1=1, dim2=2) + 1e-4).sqrt()
    others = 1 - torch.eye(own.shape[1], device=own.device)
    return overlap / (own[:, :, None] * own[:, None]) * others


def _ranks(values: Tensor, rivals: Tensor) -> Tensor:
    """For each of (batch, objects, k) values, about how many rivals have more, and less."""
    values = values.mT
    more = (values[:, :, None] - values[..., None]).sigmoid() * rivals[:, None]
    above = more.sum(-1).mT
    below = (rivals.sum(-1, keepdim=True) - above).clamp(min=0)
    return torch.cat([above, below], -1).log1p() * 1.5


def object_features(rooms: Rooms, rivals: Tensor) -> Tensor:
    boxes, looks = rooms.boxes, appearance(rooms.colors)
    z, height, long = boxes[..., 2], boxes[..., 5], boxes[..., 3:5].amax(-1)
    area = (boxes[..., 3] * boxes[..., 4]).log()
    from_centre = boxes[..., :2].norm(dim=-1)
    to_edges = (rooms.room_size[:, None] - boxes[..., 3:5]) / 2 - boxes[..., :2].abs()
    to_edges = to_edges.clamp(0, 4)
    top_label = rooms.labels.amax(-1)
    plain = [
        *(z, z - height / 2, z + height / 2, height.log(), long.log(), area / 2),
        *(from_centre.log1p(), to_edges.amin(-1), to_edges.amax(-1), rivals.sum(-1).log1p()),
        *(top_label, rooms.labels.sum(-1), (top_label > 0.999).float()),
        *((~rooms.fronts.isnan()).float(), *((rooms.kinds == kind) * 2.0 for kind in range(3))),
    ]
    compared = [
        *(z * 12, (z + height / 2) * 12, height.log() * 10, long.log() * 10, area * 6),
        *((area + height.log()) * 5, looks[..., 7] * 8, from_centre * 5, to_edges.sum(-1) * 5),
    ]
    return torch.cat([looks, torch.stack(plain, -1), _ranks(torch.stack(compared, -1), rivals)], -1)


def pair_features(rooms: Rooms, rivals: Tensor) -> Tensor:
    """What holds between i and j in any view: (batch, i, j, PAIR_FEATURES)."""
    boxes = rooms.boxes
    offset, gap = box_gaps(boxes)
    distance, clearance = offset[..., :2].norm(dim=-1), gap.clamp(min=0).norm(dim=-1)
    x, y = offset[..., 0] / (distance + 0.05), offset[..., 1] / (distance + 0.05)
    cos, sin = (wave(rooms.fronts).nan_to_num()[..., None] for wave in (torch.cos, torch.sin))
    ahead, left = cos * x + sin * y, cos * y - sin * x  # where j lies, as i faces
    volume, light = boxes[..., 3:].log().sum(-1), appearance(rooms.colors)[..., 7]
    parts = [
        *((distance + 0.1).log(), distance.clamp(max=12) / 3, (clearance + 0.05).log()),
        *((-clearance * 4).exp(), offset[..., 2].clamp(-2, 2), (gap[..., 2] * 2).tanh()),
        *contact(boxes, gap),
        *(ahead * 1.5, left * 1.5, ahead.mT * 1.5, left.mT * 1.5),
        ((volume[:, None] - volume[..., None]) / 2).tanh(),
        ((light[:, None] - light[..., None]) * 2).tanh(),
        rivals * 2,
        torch.eye(boxes.shape[1], device=boxes.device).expand_as(rivals),
        _lead(-distance, rivals),
        _lead(-clearance, rivals),
        _lead(distance, rivals),
        _lead(clearance, rivals),
    ]
    return torch.stack(parts, -1)


def _lead(merit: Tensor, rivals: Tensor) -> Tensor:
    """From -1 to 1, by how much i outdoes its best rival in `merit` (metres) towards j."""
    odds = (merit.clamp(-12, 12) * 4).exp()
    others = odds * (1 - torch.eye(odds.shape[1], device=odds.device))
    # The power keeps many faint rivals from adding up to a real one.
    best = (rivals.pow(6) @ others + 1e-25).log()
    return ((odds.log() - best) / 2.5).tanh()


def in_view(boxes: Tensor, views: Tensor) -> Tensor:
    """Boxes (rows, objects, 6) as a speaker who faces `views` quarter turns has them."""
    angle = views[:, None] * (torch.pi / 2)
    cos, sin = angle.cos().round(), angle.sin().round()
    x, y, z, dx, dy, dz = boxes.unbind(-1)
    size = [cos.abs() * dx + sin.abs() * dy, sin.abs() * dx + cos.abs() * dy]
    return torch.stack([cos * x + sin * y, cos * y - sin * x, z, *size, dz], -1)


def view_object_features(
    boxes: Tensor, room_size: Tensor, fronts: Tensor, rivals: Tensor
) -> Tensor:
    """Where each object lies in a view. All arguments are already turned to it."""
    xy, size, half = boxes[..., :2], boxes[..., 3:5], room_size[:, None] / 2 + 0.1
    bearing = xy / (xy.norm(dim=-1, keepdim=True) + 0.2)
    edges = torch.cat([half - xy - size / 2, half + xy - size / 2], -1).clamp(min=0).log1p()
    facing = torch.stack([fronts.cos(), fronts.sin()], -1).nan_to_num()
    places = [xy.clamp(-8, 8) / 2, (xy / half).clamp(-2, 2), bearing, size.log() / 2, edges, facing]
    to_rivals = ((rivals @ xy) - rivals.sum(-1, keepdim=True) * xy).tanh()
    order = _ranks(torch.cat([xy * 10, bearing[..., 1:] * 20], -1), rivals)
    return torch.cat([*places, to_rivals, order], -1)


def view_pair_features(boxes: Tensor) -> Tensor:
    x, y, _, dx, dy, _ = boxes.unbind(-1)
    forward, left = x[:, None] - x[..., None], y[:, None] - y[..., None]
    distance = (forward.square() + left.square()).sqrt() + 0.05
    radius = (x.square() + y.square()).sqrt() + 0.2
    turn = (x / radius)[..., None] * (y / radius)[:, None]
    parts = [
        *(forward.clamp(-6, 6) / 2, left.clamp(-6, 6) / 2, forward / distance, left / distance),
        (forward.abs() * 2 - dx[:, None] - dx[..., None]).tanh(),
        (left.abs() * 2 - dy[:, None] - dy[..., None]).tanh(),
        ((turn - turn.mT) * 4).tanh(),  # j is left of i, seen from the middle of the room
    ]
    return torch.stack(parts, -1)
