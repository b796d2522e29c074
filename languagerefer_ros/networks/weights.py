"""Where weights live, how they are stored, and the device that they run on."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import nn

from languagerefer_ros.errors import ModelError
from languagerefer_ros.files.atomic import write_atomically

SHIPPED = Path(__file__).parents[1] / "weights"
FORMAT_VERSION = "1"

Network = TypeVar("Network", bound=nn.Module)


def choose_device(name: str) -> torch.device:
    """`auto` takes a GPU where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
    except RuntimeError:
        raise ModelError(f"device must be auto, cpu, cuda or cuda:N, not {name!r}") from None
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise ModelError(f"torch finds no GPU for device {name!r}. Use device cpu or auto.")
    return device


@contextmanager
def explaining_memory_errors() -> Iterator[None]:
    try:
        yield
    except torch.cuda.OutOfMemoryError as error:
        raise ModelError("The GPU is out of memory. Free some, or use device cpu.") from error


def save_network(network: nn.Module, path: Path, further: Mapping[str, str] | None = None) -> None:
    """Store half-precision weights, with the network's `config`: its constructor's arguments.

    `further` goes into the metadata too.
    """
    tensors = {name: value.half().contiguous() for name, value in network.state_dict().items()}
    metadata = {"format_version": FORMAT_VERSION, "config": json.dumps(network.config)}
    write_atomically(path, save(tensors, {**metadata, **(further or {})}))


def weights_file(name: str, folder: str | Path | None = None) -> Path:
    """What a user's folder does not hold is taken as shipped."""
    path = Path(folder or SHIPPED).expanduser() / f"{name}.safetensors"
    if not any(path.parent.glob("*.safetensors")):
        raise ModelError(f"There are no .safetensors weights in {path.parent}.")
    return path if path.exists() else SHIPPED / path.name


def read_metadata(path: Path) -> dict[str, str]:
    opened: Any = safe_open(path, "pt")
    return dict(opened.metadata() or {})


def load_network(kind: type[Network], name: str, folder: str | Path | None = None) -> Network:
    path = weights_file(name, folder)
    try:
        metadata = read_metadata(path)
        version = metadata.get("format_version")
        if version != FORMAT_VERSION:
            raise ValueError(f"its format version is {version}, not {FORMAT_VERSION}")
        network = kind(**json.loads(metadata["config"]))
        network.load_state_dict(load_file(path))
    except (OSError, SafetensorError, ValueError, TypeError, RuntimeError) as error:
        raise ModelError(f"Cannot load the weights {path}: {error}") from error
    return network.eval()
