"""Simulated scans of Sweet Home 3D's open furniture models (Debian's sweethome3d-furniture)."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from languagerefer_ros.files.open3d_library import open3d
from languagerefer_ros.memory.sighting import thinned
from languagerefer_ros.scene.geometry import Array, turned
from languagerefer_ros.training.data.catalogue import pieces
from languagerefer_ros.training.data.rooms import Room
from languagerefer_ros.training.data.shapes import Shape

SCANS_A_MODEL = 8
RAYS = 2500  # from each of a scan's cameras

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


def simulated_shapes(folder: Path, rooms: Iterable[Room], rng: np.random.Generator) -> list[Shape]:
    """Each scan takes its height above the floor, colour and about its size from a real object."""
    real = defaultdict(list)
    for room in rooms:
        for name, box, color in zip(
            room.classes, room.boxes - [0, 0, room.floor_z, 0, 0, 0], room.colors, strict=True
        ):
            real[name].append((box, color))
    shapes = []
    for name, vertices, triangles in _models(folder):
        scans = _scans(vertices, triangles, rng)
        own = np.ptp(vertices, axis=0)
        for points in scans if real[name] else ():
            drawn = [real[name][index] for index in rng.integers(len(real[name]), size=6)]
            sizes = [np.append(np.sort(box[3:5])[own[:2].argsort()], box[5]) for box, _ in drawn]
            best = int(np.abs(np.log(np.array(sizes) / own)).sum(axis=1).argmin())
            (box, color), scale = drawn[best], (sizes[best] / own).clip(0.7, 1.4) ** 0.7
            bottom = box[2] - box[5] / 2  # a low one is only a scan that missed the legs
            points = points * scale + [0, 0, bottom * (bottom > 0.4)]
            shapes.append(
                Shape(
                    rng.permutation(points),
                    color,
                    name,
                    math.nan if name in _WITHOUT_FRONT else 0.0,
                )
            )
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
        bearings = rng.normal(0, 0.5) + rng.uniform(-1, 1, 4) * rng.uniform(0.6, 2.5)
        places = np.column_stack(
            [high[:2].max() + rng.uniform(0.6, 1.8, 4), np.zeros(4), rng.uniform(0.6, 1.7, 4)]
        )
        eyes = np.repeat(turned(places, bearings), RAYS, axis=0)
        rays = rng.uniform(low, high, eyes.shape) - eyes
        lengths = caster.cast_rays(np.hstack([eyes, rays]).astype(np.float32), nthreads=1)[
            "t_hit"
        ].numpy()
        hit = np.isfinite(lengths)
        if hit.sum() >= 100:
            points = eyes[hit] + rays[hit] * lengths[hit, None]
            yield thinned(rng.permutation(points + rng.normal(0, 0.005, points.shape)))
