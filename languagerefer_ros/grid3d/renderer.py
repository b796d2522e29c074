"""A fixed camera and a fixed sun over a plane, by ray casting."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from languagerefer_ros.files.open3d_library import open3d
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.rigid import planar
from languagerefer_ros.training.data.catalogue import Mesh
from languagerefer_ros.vision.masks import back_projected

SHAPE = (320, 480)
_PITCH = math.radians(42)
_EYE = np.array([0.0, -5.6, 5.3], np.float32)  # to the south, so north is up in the picture
_AXES = np.array(
    [[1, 0, 0], [0, -math.sin(_PITCH), -math.cos(_PITCH)], [0, math.cos(_PITCH), -math.sin(_PITCH)]]
)
_SUN = (np.array([-0.45, -0.35, 0.82]) / np.linalg.norm([-0.45, -0.35, 0.82])).astype(np.float32)
_FLOOR = (0.72, 0.72, 0.7)


@dataclass(frozen=True)
class Placement:
    kind: str
    x: float
    y: float
    yaw: float  # of its front


@dataclass(frozen=True)
class Rendering:
    image: Array
    points: Array  # of each pixel
    owners: Array  # of each pixel: an index into the placements, or -1
    visible: Array  # the share of each object that no other hides


class Renderer:
    def __init__(self, meshes: Mapping[str, Mesh]) -> None:
        self._meshes, self._casters = meshes, {}
        self._heights = {kind: float(mesh.vertices[:, 2].max()) for kind, mesh in meshes.items()}
        self._radii = {
            kind: float(np.linalg.norm(np.ptp(mesh.vertices, axis=0)) / 2)
            for kind, mesh in meshes.items()
        }
        for kind, mesh in meshes.items():
            caster = self._casters[kind] = open3d().t.geometry.RaycastingScene(nthreads=1)
            caster.add_triangles(mesh.vertices.astype(np.float32), mesh.triangles.astype(np.uint32))
        rays = (
            back_projected(np.ones(SHAPE), np.array([540, 540, 239.5, 159.5])).reshape(-1, 3)
            @ _AXES
        )
        self._rays = (rays / np.linalg.norm(rays, axis=1, keepdims=True)).astype(np.float32)

    def render(self, placements: Sequence[Placement]) -> Rendering:
        rays = self._rays
        lengths, owners = -_EYE[2] / rays[:, 2], np.full(len(rays), -1)
        colors = np.full((len(rays), 3), _FLOOR, np.float32)
        facing, whole = np.full(len(rays), _SUN[2]), []
        for number, placement in enumerate(placements):
            rows, reach, triangles, normals = self._cast(placement, _EYE, rays)
            whole.append(max(len(rows), 1))
            nearer = reach < lengths[rows]
            rows, normals = rows[nearer], normals[nearer]
            lengths[rows], owners[rows] = reach[nearer], number
            colors[rows] = self._meshes[placement.kind].colors[triangles[nearer]]
            facing[rows] = normals @ _SUN * -np.sign((normals * rays[rows]).sum(axis=1))
        points = _EYE + rays * lengths[:, None]
        sunlight = facing.clip(min=0)
        for placement in placements:
            sunlight[self._cast(placement, points + 0.01 * _SUN, _SUN)[0]] = 0
        light = 0.5 + 0.15 * facing + 0.5 * sunlight
        image = ((colors * 0.9 + 0.08) * light[:, None]).clip(0, 1) * 255
        visible = np.bincount(owners + 1, minlength=len(placements) + 1)[1:] / whole
        return Rendering(image.astype(np.uint8).reshape(*SHAPE, 3), points, owners, visible)

    def _cast(
        self, placement: Placement, origins: Array, directions: Array
    ) -> tuple[Array, Array, Array, Array]:
        """The rays that hit: their rows, lengths, triangles and normals. One argument is shared."""
        place = np.array([placement.x, placement.y, 0], np.float32)
        to_middle = (
            place + np.array([0, 0, self._heights[placement.kind] / 2], np.float32) - origins
        )
        along = to_middle @ directions if directions.ndim == 1 else directions @ to_middle
        aside = np.einsum("...k,...k", to_middle, to_middle) - along**2
        rows = np.flatnonzero(aside < self._radii[placement.kind] ** 2)
        turn = planar(0, 0, placement.yaw)[:3, :3].astype(np.float32)
        starts, ways = (part[rows] for part in np.broadcast_arrays(origins, directions))
        local = np.hstack([(starts - place) @ turn, ways @ turn])
        cast = self._casters[placement.kind].cast_rays(local, nthreads=1)
        hit = np.isfinite(reach := cast["t_hit"].numpy())
        normals = cast["primitive_normals"].numpy()[hit] @ turn.T
        return rows[hit], reach[hit], cast["primitive_ids"].numpy()[hit], normals
