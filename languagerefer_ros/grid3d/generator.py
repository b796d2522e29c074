"""Rendering a data set: seeded, in several processes, and resumable."""

from __future__ import annotations

import io
import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.atomic import write_atomically
from languagerefer_ros.grid3d import kinds
from languagerefer_ros.grid3d.data_set import SPLITS, write_questions
from languagerefer_ros.grid3d.layout import placements
from languagerefer_ros.grid3d.programs import samples
from languagerefer_ros.grid3d.renderer import Placement, Renderer
from languagerefer_ros.scene.geometry import Array, evenly

LEAST_VISIBLE = 0.5  # of each object
POINTS = 1024  # of each object, at most
DEPTH_NOISE = 0.003  # metres
LEAST_OBJECTS, MOST_OBJECTS = 2, 5
SPLIT_CYCLE = ("train",) * 8 + ("val", "test")  # scenes take these in turn


def generate(folder: Path, count: int, seed: int, furniture: Path, workers: int) -> int:
    """Write `count` scenes with their questions, and return how many questions there are."""
    credits = kinds.credits(kinds.kind_pieces(furniture))
    _claim(folder, seed)
    write_atomically(folder / "CREDITS.txt", credits.encode())
    missing = [index for index in range(count) if not _truth_file(folder, index).exists()]
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        done = pool.map(partial(_write_scene, folder, seed, furniture), missing, chunksize=4)
        for _ in tqdm(done, "rendering", len(missing), disable=None):
            pass
    scenes: dict[str, dict[int, list[Placement]]] = {split: {} for split in SPLITS}
    for index in range(count):
        split = SPLIT_CYCLE[index % len(SPLIT_CYCLE)]
        scenes[split][index] = true_scene(folder, index)
    rng = np.random.default_rng(seed)
    splits = {split: samples(scenes[split], rng) for split in SPLITS}
    write_questions(folder, splits)
    return sum(map(len, splits.values()))


def true_scene(folder: Path, index: int) -> list[Placement]:
    return [Placement(**entry) for entry in json.loads(_truth_file(folder, index).read_bytes())]


def clouds(folder: Path, index: int) -> list[Array]:
    """Each object's points with their colours, in the order of `true_scene`."""
    if not (path := folder / f"clouds/{index}.npz").exists():
        raise InputError(f"{path} is missing. Only `grid3d generate` writes point clouds.")
    with np.load(path) as stored:
        points, numbers = np.hstack([stored["xyz_mm"] / 1000, stored["rgb"]]), stored["instance"]
    return [points[numbers == number] for number in np.unique(numbers)]


def _truth_file(folder: Path, index: int) -> Path:
    return folder / f"scenes/{index}.json"


def _claim(folder: Path, seed: int) -> None:
    """Mark the folder as this seed's, unless it holds anything else."""
    marker = folder / "seed.txt"
    if marker.exists() and marker.read_text() != str(seed):
        raise InputError(f"{folder} was started with the seed {marker.read_text()}, not {seed}")
    if not marker.exists() and any(folder.glob("*")):
        raise InputError(f"{folder} holds other files, so it is left alone")
    write_atomically(marker, str(seed).encode())


@cache
def _renderer(furniture: Path) -> Renderer:
    chosen = kinds.kind_pieces(furniture)
    return Renderer({kind: kinds.fitted(kind, piece.mesh()) for kind, piece in chosen.items()})


def _write_scene(folder: Path, seed: int, furniture: Path, index: int) -> None:
    rng = np.random.default_rng([seed, index])
    count = int(rng.integers(LEAST_OBJECTS, MOST_OBJECTS + 1))
    while True:
        scene = placements(count, rng)
        rendering = _renderer(furniture).render(scene)
        if rendering.visible.min() >= LEAST_VISIBLE:
            break
    rows = np.concatenate(
        [evenly(np.flatnonzero(rendering.instances == n), POINTS) for n in range(count)]
    )
    xyz = rendering.points[rows] + rng.normal(0, DEPTH_NOISE, (len(rows), 3))
    image, cloud = io.BytesIO(), io.BytesIO()
    Image.fromarray(rendering.image).save(image, "png", compress_level=3)
    np.savez(
        cloud,
        xyz_mm=np.rint(xyz * 1000).astype(np.int16),
        rgb=rendering.image.reshape(-1, 3)[rows],
        instance=(rendering.instances[rows] + 1).astype(np.uint8),
    )
    write_atomically(folder / f"images/{index}.png", image.getvalue())
    write_atomically(folder / f"clouds/{index}.npz", cloud.getvalue())
    # Last, since it marks the scene as whole.
    write_atomically(_truth_file(folder, index), json.dumps(list(map(asdict, scene))).encode())
