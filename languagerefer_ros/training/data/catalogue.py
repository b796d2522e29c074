"""Sweet Home 3D's furniture catalogues (Debian's sweethome3d-furniture), as plain meshes."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trimesh

from languagerefer_ros.errors import InputError
from languagerefer_ros.scene.geometry import Array

UNPAINTED_GREY = 0.7


@dataclass(frozen=True)
class Mesh:
    """In metres, standing on the origin, facing +x."""

    vertices: Array
    triangles: Array
    colors: Array  # of each triangle, from 0 to 1


@dataclass(frozen=True)
class Piece:
    archive: Path
    entry: dict[str, str]

    @property
    def name(self) -> str:
        return self.entry["name"].lower()

    def mesh(self) -> Mesh:
        path = self.entry["model"].lstrip("/")
        with zipfile.ZipFile(self.archive) as archive:
            beside = (
                name for name in archive.namelist() if name.startswith(posixpath.dirname(path))
            )
            stem = posixpath.splitext(posixpath.basename(path))[0]
            files = {
                posixpath.basename(n): io.BytesIO(archive.read(n)) for n in beside if stem in n
            }
            source = io.BytesIO(archive.read(path))
        scene = trimesh.load(
            source, "obj", trimesh.resolvers.ZipResolver(files), force="scene", process=False
        )
        parts = [part for part in scene.geometry.values() if hasattr(part, "faces")]
        starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
        turn = np.array(self.entry.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), float)
        upright = np.concatenate([part.vertices for part in parts]) @ turn.reshape(3, 3).T
        left, up, forward = upright.T  # the catalogue has y up, the front at +z, and centimetres
        vertices = np.column_stack([forward, left, up])
        size = np.array([float(self.entry[key]) for key in ("depth", "width", "height")]) / 100
        unit = (vertices - vertices.min(axis=0)) / np.ptp(vertices, axis=0).clip(1e-6)
        return Mesh(
            (unit - [0.5, 0.5, 0]) * size,
            np.concatenate(
                [part.faces + start for part, start in zip(parts, starts, strict=False)]
            ),
            np.concatenate([np.tile(_color(part), (len(part.faces), 1)) for part in parts]),
        )


def _color(part: trimesh.Trimesh) -> Array:
    material = getattr(part.visual, "material", None)
    image = getattr(material, "image", None)
    if image is not None and image.width > 2:  # trimesh makes up a tiny one where there is none
        return np.asarray(image.convert("RGB")).mean(axis=(0, 1)) / 255
    return np.full(3, UNPAINTED_GREY) if material is None else material.main_color[:3] / 255


def pieces(folder: Path) -> list[Piece]:
    if not (archives := sorted(folder.glob("*.sh3f"))):
        raise InputError(f"{folder} holds no .sh3f catalogue. Install sweethome3d-furniture.")
    found = []
    for path in archives:
        with zipfile.ZipFile(path) as archive:
            listing = archive.read("PluginFurnitureCatalog.properties").decode("latin-1")
        entries: dict[str, dict[str, str]] = defaultdict(dict)
        for key, number, value in re.findall(r"^(\w+)#(\d+)=(.*?)\s*$", listing, re.MULTILINE):
            entries[number][key] = value
        found += [Piece(path, entry) for entry in entries.values()]
    return found
