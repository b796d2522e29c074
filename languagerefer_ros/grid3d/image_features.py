"""A frozen ResNet's third stage for every image, computed once and kept in a file."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from tqdm import tqdm
from transformers import ResNetModel, logging

from languagerefer_ros.networks.hub import hub_folder

SIDE, GRID = 224, 14  # pixels of the ResNet's input, and cells of its third stage
STAGES = 3
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's
_BATCH = 16


def image_features(
    images: Sequence[Path], resnet: str, folder: Path, device: torch.device
) -> torch.Tensor:
    """(images, channels, 14, 14) in half precision. `resnet` is a hub name or a folder."""
    stamps = [(str(path.resolve()), path.stat().st_mtime_ns) for path in images]
    path = folder / f"{hashlib.sha256(repr([resnet, stamps]).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        _extract(images, resnet, path, device)
    return torch.from_numpy(np.load(path, mmap_mode="c")).to(device)


def _extract(paths: Sequence[Path], resnet: str, target: Path, device: torch.device) -> None:
    logging.set_verbosity_error()  # it would list the classifier that we leave out
    source = (
        resnet
        if Path(resnet).is_dir()
        else hub_folder(resnet, ("config.json", "model.safetensors"))
    )
    model = ResNetModel.from_pretrained(source, use_safetensors=True)
    network = torch.nn.Sequential(model.embedder, *model.encoder.stages[:STAGES]).eval().to(device)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_suffix(".part")
    shape = (len(paths), model.config.hidden_sizes[STAGES - 1], GRID, GRID)
    stored = np.lib.format.open_memmap(draft, "w+", np.float16, shape)
    for first in tqdm(range(0, len(paths), _BATCH), "reading images", disable=None):
        batch = [
            Image.open(p).convert("RGB").resize((SIDE, SIDE)) for p in paths[first : first + _BATCH]
        ]
        pixels = torch.tensor((np.array(batch) / 255 - _MEAN) / _DEVIATION, device=device).float()
        with torch.no_grad():
            stored[first : first + _BATCH] = (
                network(pixels.permute(0, 3, 1, 2)).half().cpu().numpy()
            )
    stored.flush()
    draft.replace(target)
