"""Simulated scans of Sweet Home 3D's open furniture models (Debian's sweethome3d-furniture)."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from languagerefer_ros.files.open3d_library import open3d
from languagerefer_ros.memory.sighting import thinned
from languagerefer_ros.scene.boxes import (
    HEIGHT,
    SIZE_XY,
    XY,
    bottom_of,
)
from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.training.data.catalogue import pieces
from languagerefer_ros.training.data.rooms import ScannedRoom, levelled
from languagerefer_ros.training.data.shapes import Shape

SCANS_A_MODEL = 8
CAMERAS, RAYS = 4, 2500  # of a scan, and from each camera
LEAST_HITS = 100
# Radians from the model's front: the deviation of an arc's middle, and the range of its half.
ARC_NOISE, HALF_ARCS = 0.5, (0.6, 2.5)
CAMERA_DISTANCES, CAMERA_HEIGHTS = (0.6, 1.8), (0.6, 1.7)  # metres
POINT_NOISE = 0.005  # metres
REAL_CANDIDATES = 6  # real objects are drawn, and the most alike in size is taken
SCALE_LIMITS, SCALE_POWER = (0.7, 1.4), 0.7  # a model is scaled only part of the way to its size
LEAST_LIFT = 0.4  # metres; a lower underside is only a scan that missed the legs

# Which catalogue names are which class. The first match counts.
CLASSES = {
    "armchair": ".*armchair|relax chair",
    "ottoman": "puff|armchair ottoman",
    "stool": "(bar )?stool|bar chair",
    "chair": "((oak|cafe|teck|plastic|folding|osaka) )?chair( with cushion)?",
    "couch": "(?!opened).*(sofa|couch).*",
    "bed": "((iron|child|bunk|day|hospital|captain's|mezzanine) )?bed",
    "night stand": "bedside table",
    "coffee table": "coffee table",
    "desk": "(wooden )?desk( table)?",
    "table": "((oak|cafe|round|glass|folding|black|wooden.*) )?table( on trestles)?",
    "bookshelf": "(full )?bookcase",
    "shelf": "(vertical )?shelves",
    "wardrobe": "wardrobe",
    "dresser": "dresser with drawers",
    "file cabinet": "filing cabinet",
    "kitchen cabinet": "(small )?(lower|upper) cabinet|drawers cabinet",
    "cabinet": "cupboard|high cabinet|glass door cabinet",
    "bathroom vanity": "(double )?vanity",
    "sink": "washbasin|basin|small lavatory",
    "toilet": "toilets unit",
    "bathtub": "bath|island bath",
    "refrigerator": "(large )?fridge|refrigerator",
    "stove": "(large )?stove|cooker",
    "oven": "(small )?oven",
    "microwave": "microwave",
    "range hood": "(range )?hood",
    "coffee maker": "coffee (maker|machine|brewer)",
    "washing machine": ".*washing machine",
    "television": "tv|tv 16:9|wall flat tv",
    "monitor": "apple imac 2004",
    "laptop": "laptop|apple ibook",
    "printer": "inkjet printer.*",
    "telephone": "phone",
    "speaker": "speaker",
    "lamp": "((desk|little|pedestal vase) )?lamp",
    "plant": "(?!.*box).*plant|ficus|yucca|spathiphyllum|orchids",
    "radiator": "radiator",
    "trash can": "dustbin|.*trash ?can",
    "recycling bin": "recycling bin",
    "box": "(open )?cardboard box|box",
    "basket": "shopping basket",
    "laundry hamper": "clothes basket",
    "bench": "(painted |concrete )?bench",
    "bicycle": "bike|bicycle|indoor bike",
    "bottle": "((wine|beer|spray) )?bottle",
    "cup": "coffee mug|plastic cup|(coffee )?cup",
    "backpack": "backpack",
    "suitcase": "suitcase",
    "bag": "handbag",
    "shoes": "sneakers|woman shoes|slippers|mocassin",
    "fan": "table fan|rigged fan",
    "clock": "clock",
    "curtain": "curtain",
    "shower curtain": "shower curtain",
    "whiteboard": "white board",
    "door": "(exterior )?door",
    "person": "(holding |sitting )?(fe)?male",
    "object": "vase|toaster|blender|teddy bear|electric guitar|extinguisher|.*step ladder|.*piano"
    "|water cooler|treadmill|stroller|toilet brush|tv stand|fireplace|broom|teapot|basketball",
}
_WITHOUT_FRONT = (
    "table",
    "coffee table",
    "stool",
    "ottoman",
    "lamp",
    "plant",
    "trash can",
    "box",
    "object",
    "cup",
    "bottle",
    "fan",
    "door",
)


def simulated_shapes(
    folder: Path, rooms: Iterable[ScannedRoom], rng: np.random.Generator
) -> list[Shape]:
    """Each scan takes its height above the floor, colour and about its size from a real object."""
    real = defaultdict(list)
    for room in rooms:
        for name, box, color in zip(room.classes, levelled(room).boxes, room.colors, strict=True):
            real[name].append((box, color))
    shapes = []
    for name, vertices, triangles in _models(folder):
        if not real[name]:
            continue
        own = np.ptp(vertices, axis=0)
        front = math.nan if name in _WITHOUT_FRONT else 0.0
        for points in _scans(vertices, triangles, rng):
            drawn = [real[name][i] for i in rng.integers(len(real[name]), size=REAL_CANDIDATES)]
            # Each box's size, with its long side along the model's.
            sizes = [
                np.append(np.sort(box[SIZE_XY])[own[XY].argsort()], box[HEIGHT]) for box, _ in drawn
            ]
            best = int(np.abs(np.log(np.array(sizes) / own)).sum(axis=1).argmin())
            box, color = drawn[best]
            scale = (sizes[best] / own).clip(*SCALE_LIMITS) ** SCALE_POWER
            lift = bottom_of(box) if bottom_of(box) > LEAST_LIFT else 0.0
            shapes.append(Shape(rng.permutation(points * scale + [0, 0, lift]), color, name, front))
    return shapes


def _models(folder: Path) -> Iterator[tuple[str, Array, Array]]:
    """Class, vertices and triangles: in metres, standing on the origin, facing +x."""
    for piece in pieces(folder):
        named = (name for name, names in CLASSES.items() if re.fullmatch(names, piece.name))
        if name := next(named, None):
            mesh = piece.mesh()
            yield name, mesh.vertices, mesh.triangles


def _scans(vertices: Array, triangles: Array, rng: np.random.Generator) -> Iterator[Array]:
    """What someone who walks part of the way around with a depth camera would get."""
    caster = open3d().t.geometry.RaycastingScene(nthreads=1)
    caster.add_triangles(vertices.astype(np.float32), triangles.astype(np.uint32))
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    for _ in range(SCANS_A_MODEL):
        middle = rng.normal(0, ARC_NOISE)
        bearings = middle + rng.uniform(-1, 1, CAMERAS) * rng.uniform(*HALF_ARCS)
        distances = high[XY].max() + rng.uniform(*CAMERA_DISTANCES, CAMERAS)
        heights = rng.uniform(*CAMERA_HEIGHTS, CAMERAS)
        places = np.column_stack([distances, np.zeros(CAMERAS), heights])
        eyes = np.repeat(turned(places, bearings), RAYS, axis=0)
        rays = rng.uniform(low, high, eyes.shape) - eyes
        hits = caster.cast_rays(np.hstack([eyes, rays]).astype(np.float32), nthreads=1)
        lengths = hits["t_hit"].numpy()
        hit = np.isfinite(lengths)
        if hit.sum() >= LEAST_HITS:
            points = eyes[hit] + rays[hit] * lengths[hit, None]
            yield thinned(rng.permutation(points + rng.normal(0, POINT_NOISE, points.shape)))
