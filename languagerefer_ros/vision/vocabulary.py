"""The names that the detector looks for, as vectors from OWL-ViT's text side."""

from __future__ import annotations

import contextlib
import hashlib
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import yaml
from scipy.special import expit

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.atomic import write_atomically
from languagerefer_ros.language.names import plural, usual_name
from languagerefer_ros.networks.hub import ASSETS, quieten_transformers
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import plain_name
from languagerefer_ros.vision.pretrained import OWL_REVISION, owl_folder

PROMPTS = ("{}", "a photo of a {}", "a {} in a room")
PRIORS = {"common": 0.0, "usual": -0.3, "rare": -0.6}  # added to a name's logit
ADDED_PRIOR = PRIORS["usual"]
_MOST_TOKENS = 16  # OWL-ViT's
_BATCH = 64
_LISTED: dict[str, Any] = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())


@dataclass(frozen=True, eq=False)
class Vocabulary:
    names: tuple[str, ...]
    vectors: Array  # names x 512, of length 1
    priors: Array

    @classmethod
    def default(cls) -> Vocabulary:
        priors = {name: prior for group, prior in PRIORS.items() for name in _LISTED[group]}
        return cls(tuple(priors), _stored(tuple(priors)), np.array([*priors.values()], np.float32))

    def lacks(self, name: str) -> bool:
        """Whether neither this name nor a synonym is listed, in the singular or the plural."""
        listed = {form for known in self.names for form in (known, plural(known))}
        return not {plain_name(name), usual_name(plain_name(name))} & (
            listed | {usual_name(known) for known in listed}
        )

    def extended(self, names: Iterable[str]) -> Vocabulary:
        new = tuple(dict.fromkeys(plain_name(n) for n in names if n.strip() and self.lacks(n)))
        if not new:
            return self
        return Vocabulary(
            self.names + new,
            np.concatenate([self.vectors, _encoded(new)]),
            np.append(self.priors, np.full(len(new), ADDED_PRIOR, np.float32)),
        )

    def scores(self, box_vectors: Array) -> Array:
        """Boxes x names, each from 0 to 1 on its own. A box's last entry is its logits' shift.

        The priors choose among a box's names. They do not lower its best score, which says
        whether anything is there.
        """
        box_vectors = box_vectors.astype(np.float32)
        logits = box_vectors[:, :-1] @ self.vectors.T + box_vectors[:, -1:] + self.priors
        return expit(logits - self.priors[logits.argmax(axis=1), None])


def _phrases(name: str) -> list[str]:
    return [p.format(words) for words in _LISTED["asked_as"].get(name, [name]) for p in PROMPTS]


def _stored(names: Sequence[str]) -> Array:
    """The long list takes seconds to encode, so it is kept beside the exports."""
    key = hashlib.sha256(repr([OWL_REVISION, *map(_phrases, names)]).encode()).hexdigest()[:16]
    path = ASSETS / f"vocabulary-{key}.npy"
    if path.exists():
        return np.load(path)
    vectors, buffer = _encoded(names), io.BytesIO()
    np.save(buffer, vectors)
    with contextlib.suppress(OSError, InputError):  # a read-only cache only slows the start
        ASSETS.mkdir(parents=True, exist_ok=True)
        write_atomically(path, buffer.getvalue())
    return vectors


@torch.inference_mode()
def _encoded(names: Sequence[str]) -> Array:
    """Each name is the mean of its phrases."""
    tokenizer, model, projection = _text_side()
    groups = [_phrases(name) for name in names]
    phrases, batches = [phrase for group in groups for phrase in group], []
    for start in range(0, len(phrases), _BATCH):
        tokens = tokenizer(
            phrases[start : start + _BATCH],
            padding=True,
            truncation=True,
            max_length=_MOST_TOKENS,
            return_tensors="pt",
        )
        batches.append(projection(model(**tokens).pooler_output))
    vectors = torch.nn.functional.normalize(torch.cat(batches))
    means = [part.mean(dim=0) for part in vectors.split([len(group) for group in groups])]
    return torch.nn.functional.normalize(torch.stack(means)).numpy()


@cache
def _text_side() -> tuple[Any, Any, Any]:
    from transformers import CLIPTokenizer, OwlViTForObjectDetection

    quieten_transformers()
    model: Any = OwlViTForObjectDetection.from_pretrained(owl_folder()).owlvit.eval()
    return CLIPTokenizer.from_pretrained(owl_folder()), model.text_model, model.text_projection
