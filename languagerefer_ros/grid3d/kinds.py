"""The 28 kinds of object, each an openly licensed 3D model with a clear front."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.scene.geometry import turned
from languagerefer_ros.training.data.catalogue import Mesh, Piece, pieces

RADIUS, HEIGHT = 0.55, 1.2  # metres within which every model is made to fit

KINDS = {
    "airplane": "Blend Swap CC-0#cartoon_biplane",
    "bed": "Scopia#hospital-bed",
    "bench": "Kator Legaz#painted-bench",
    "bicycle": "Scopia#bicycle",
    "bookcase": "Kator Legaz#full-bookcase",
    "car": "Scopia#smart-car",
    "cat": "Blend Swap CC-BY#siameseCat",
    "chair": "Blend Swap CC-0#oakChair",
    "chicken": "Blend Swap CC-0#chicken",
    "deer": "Blend Swap CC-0#deer",
    "dog": "Blend Swap CC-BY#bulldog",
    "forklift": "Blend Swap CC-0#forkLift",
    "horse": "Blend Swap CC-0#horse2",
    "laptop": "Blend Swap CC-BY#laptop",
    "lawn mower": "Scopia#mower",
    "person": "Reallusion#sitMale03",
    "piano": "Blend Swap CC-BY#piano",
    "pinball machine": "Scopia#flipper",
    "rabbit": "Scopia#rabbit",
    "scooter": "Kator Legaz#scooter",
    "snowman": "Blend Swap CC-BY#bonecoDeNeve",
    "sofa": "Blend Swap CC-0#winchesterSofa",
    "stroller": "Scopia#stroller",
    "teddy bear": "Blend Swap CC-0#teddyBear",
    "toilet": "Blend Swap CC-0#toiletsUnit",
    "tricycle": "Scopia#tricycle",
    "truck": "Blend Swap CC-0#peterbilt",
    "wheelchair": "Blend Swap CC-BY#wheelchair",
}
_TURNS = {"forklift": math.pi / 2}  # the catalogue shows it from the side


def kind_pieces(folder: Path) -> dict[str, Piece]:
    by_id = {piece.entry.get("id"): piece for piece in pieces(folder)}
    if missing := [name for name in KINDS.values() if name not in by_id]:
        raise InputError(
            f"{folder} lacks the model {missing[0]}. Install sweethome3d-furniture 1.8."
        )
    return {kind: by_id[name] for kind, name in KINDS.items()}


def fitted(kind: str, mesh: Mesh) -> Mesh:
    """Turned to face +x, and scaled to fit within RADIUS and HEIGHT."""
    vertices = turned(mesh.vertices, _TURNS.get(kind, 0.0))
    x, y, z = vertices.T
    scale = min(RADIUS / np.hypot(x, y).max(), HEIGHT / z.max())
    return replace(mesh, vertices=vertices * scale)


def credits(chosen: dict[str, Piece]) -> str:
    lines = [
        f"{kind}: {piece.entry['name']}, by {piece.entry['creator']},"
        f" {'CC0' if 'CC-0' in piece.archive.name else 'CC BY 3.0'}"
        for kind, piece in chosen.items()
    ]
    return "\n".join(["Models from Sweet Home 3D's furniture libraries, rescaled.", *lines, ""])
