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
_INTRINSICS = np.array([540, 540, 239.5, 159.5])  # fx, fy, cx, cy
_PITCH = math.radians(42)
_EYE = np.array([0.0, -5.6, 5.3], np.float32)  # to the south, so north is up in the picture
# The camera's right, down and forward directions.
_AXES = np.array(
    [[1, 0, 0], [0, -math.sin(_PITCH), -math.cos(_PITCH)], [0, math.cos(_PITCH), -math.sin(_PITCH)]]
)
_SUN = (np.array([-0.45, -0.35, 0.82]) / np.linalg.norm([-0.45, -0.35, 0.82])).astype(np.float32)
_FLOOR_COLOR = (0.72, 0.72, 0.7)
_FLOOR_INSTANCE = -1
# Lambertian shading. The fill light comes from the sun's side too, but casts no shadow.
_AMBIENT_LIGHT, _FILL_LIGHT, _SUN_LIGHT = 0.5, 0.15, 0.5
_CONTRAST, _BLACK_LEVEL = 0.9, 0.08  # so that black surfaces show their shape
_SHADOW_BIAS = 0.01  # metres towards the sun, so that no surface shades itself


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
    instances: Array  # of each pixel: an index into the placements, or -1
    visible: Array  # the share of each object that no other hides


@dataclass(frozen=True)
class _Hits:
    """The rays that hit one object."""

    pixels: Array
    distances: Array
    triangles: Array
    normals: Array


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
        rays = back_projected(np.ones(SHAPE), _INTRINSICS).reshape(-1, 3) @ _AXES
        self._rays = (rays / np.linalg.norm(rays, axis=1, keepdims=True)).astype(np.float32)

    def render(self, placements: Sequence[Placement]) -> Rendering:
        rays = self._rays
        distances = -_EYE[2] / rays[:, 2]  # to the floor
        instances = np.full(len(rays), _FLOOR_INSTANCE)
        colors = np.full((len(rays), 3), _FLOOR_COLOR, np.float32)
        sun_cosines = np.full(len(rays), _SUN[2])
        unhidden_areas = []  # pixels that each object would have on its own
        for number, placement in enumerate(placements):
            hits = self._cast(placement, _EYE, rays)
            unhidden_areas.append(max(len(hits.pixels), 1))
            nearer = hits.distances < distances[hits.pixels]
            pixels, normals = hits.pixels[nearer], hits.normals[nearer]
            distances[pixels], instances[pixels] = hits.distances[nearer], number
            colors[pixels] = self._meshes[placement.kind].colors[hits.triangles[nearer]]
            towards_camera = -np.sign((normals * rays[pixels]).sum(axis=1))
            sun_cosines[pixels] = normals @ _SUN * towards_camera
        points = _EYE + rays * distances[:, None]
        sunlight = sun_cosines.clip(min=0)
        for placement in placements:
            in_shadow = self._cast(placement, points + _SHADOW_BIAS * _SUN, _SUN).pixels
            sunlight[in_shadow] = 0
        light = _AMBIENT_LIGHT + _FILL_LIGHT * sun_cosines + _SUN_LIGHT * sunlight
        image = ((colors * _CONTRAST + _BLACK_LEVEL) * light[:, None]).clip(0, 1) * 255
        areas = np.bincount(instances[instances != _FLOOR_INSTANCE], minlength=len(placements))
        visible = areas / unhidden_areas
        return Rendering(image.astype(np.uint8).reshape(*SHAPE, 3), points, instances, visible)

    def _cast(self, placement: Placement, origins: Array, directions: Array) -> _Hits:
        """A ray for each pixel: from one origin in N directions, or from N origins in one."""
        place = np.array([placement.x, placement.y, 0], np.float32)
        # Only the rays through the object's bounding sphere are cast.
        centre = place + np.array([0, 0, self._heights[placement.kind] / 2], np.float32)
        to_centre = centre - origins
        along = to_centre @ directions if directions.ndim == 1 else directions @ to_centre
        squared_miss = np.einsum("...k,...k", to_centre, to_centre) - along**2
        pixels = np.flatnonzero(squared_miss < self._radii[placement.kind] ** 2)
        rotation = planar(0, 0, placement.yaw)[:3, :3].astype(np.float32)
        origins, directions = np.broadcast_arrays(origins, directions)
        local_rays = np.hstack(
            [(origins[pixels] - place) @ rotation, directions[pixels] @ rotation]
        )
        cast = self._casters[placement.kind].cast_rays(local_rays, nthreads=1)
        distances = cast["t_hit"].numpy()
        hit = np.isfinite(distances)
        normals = cast["primitive_normals"].numpy()[hit] @ rotation.T
        return _Hits(pixels[hit], distances[hit], cast["primitive_ids"].numpy()[hit], normals)
