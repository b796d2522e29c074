"""Pretrained models from the Hugging Face hub, and what is made of them for this machine."""

from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import snapshot_download, try_to_load_from_cache
from huggingface_hub.constants import HF_ASSETS_CACHE

from languagerefer_ros.errors import ModelError

ASSETS = Path(HF_ASSETS_CACHE, "languagerefer_ros")  # beside the hub's models, so both travel


def cached_folder(name: str, files: Sequence[str], revision: str | None = None) -> Path | None:
    """None unless all of `files` are cached."""
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in files]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parents[files[0].count("/")]
    return None


def hub_folder(name: str, files: Sequence[str], revision: str | None = None) -> Path:
    """The network is asked only if one of `files` is not cached."""
    if folder := cached_folder(name, files, revision):
        return folder
    try:
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=list(files)))
        for file in files:  # without a network, it returns whatever part is cached
            (folder / file).stat()
    except Exception as error:  # the hub raises its HTTP client's errors as well as its own
        raise ModelError(
            f"{name} is not cached, and the hub did not serve it ({type(error).__name__})."
            " Run `languagerefer download` with a network, or name a folder that holds the model."
        ) from error
    return folder


def quieten_transformers() -> None:
    """No progress bars or reports while a pinned model loads."""
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()
