"""A frozen ResNet's third stage for every image, computed once and kept in a file."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from PIL import Image
from tqdm import tqdm

from languagerefer_ros.networks.hub import hub_folder, quieten_transformers
from languagerefer_ros.scene.geometry import Array

SIDE, GRID = 224, 14  # pixels of the ResNet's input, and cells of its third stage
STAGES = 3
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's
_BATCH = 32


def image_features(
    images: Sequence[Path], resnet: str, folder: Path, device: torch.device
) -> torch.Tensor:
    """(images, channels, 14, 14) in half precision. `resnet` is a hub name or a folder."""
    stamps = [(str(path.resolve()), path.stat().st_mtime_ns) for path in images]
    path = folder / f"{hashlib.sha256(repr([resnet, stamps]).encode()).hexdigest()[:16]}.npy"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):  # runs may share a GPU, and so the features
        if not path.exists():
            _extract(images, resnet, path, device)
    return torch.from_numpy(np.load(path, mmap_mode="c")).to(device)


def _extract(paths: Sequence[Path], resnet: str, target: Path, device: torch.device) -> None:
    from transformers import ResNetModel  # seconds, which stored features spare

    quieten_transformers()  # it would list the classifier that we leave out
    source = (
        resnet
        if Path(resnet).is_dir()
        else hub_folder(resnet, ("config.json", "model.safetensors"))
    )
    model = ResNetModel.from_pretrained(source, use_safetensors=True)
    network = torch.nn.Sequential(model.embedder, *model.encoder.stages[:STAGES]).eval().to(device)
    draft = target.with_suffix(".part")
    shape = (len(paths), model.config.hidden_sizes[STAGES - 1], GRID, GRID)
    stored = np.lib.format.open_memmap(draft, "w+", np.float16, shape)
    mean, deviation = torch.tensor([_MEAN, _DEVIATION], device=device)
    with ThreadPoolExecutor() as readers, torch.no_grad():
        for first in tqdm(range(0, len(paths), _BATCH), "reading images", disable=None):
            pictures = np.stack(list(readers.map(_picture, paths[first : first + _BATCH])))
            pixels = (torch.from_numpy(pictures).to(device) / 255 - mean) / deviation
            features = network(pixels.permute(0, 3, 1, 2))
            stored[first : first + _BATCH] = features.half().contiguous().cpu().numpy()
    stored.flush()
    draft.replace(target)


def _picture(path: Path) -> Array:
    return np.asarray(Image.open(path).convert("RGB").resize((SIDE, SIDE)))
