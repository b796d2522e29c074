"""LanguageRefer as its paper describes it (Roh et al. 2021): the baseline for comparison.

The sentence and every label are one DistilBERT sequence. It always picks an object.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import DistilBertConfig, DistilBertModel

from languagerefer_ros.errors import ModelError
from languagerefer_ros.grounding.answer import NO_VIEWPOINT
from languagerefer_ros.grounding.belief import Belief
from languagerefer_ros.networks.layers import MASKED, stacked
from languagerefer_ros.networks.weights import load_network
from languagerefer_ros.scene.boxes import (
    BOX_COLUMNS,
)
from languagerefer_ros.scene.directions import QUARTER_TURN
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Scene
from languagerefer_ros.scene.room_frame import RoomFrame

HUB_NAME = "distilbert/distilbert-base-cased"
MAX_TOKENS = 512  # DistilBERT's
TOP_CLASSES = 4  # an object stays if the sentence's class is among so many of its guesses


class Sequences(NamedTuple):
    tokens: Tensor  # (batch, tokens), filled with zeros
    firsts: Tensor  # (batch, objects): where each label starts; 0 is padding
    boxes: Tensor  # (batch, objects, 6)


def sequences(
    tokenizer: Tokenizer, samples: Sequence[tuple[Sequence[int], Sequence[str], Array]]
) -> Sequences:
    """From sentences (with [CLS] and [SEP]), their rooms' labels, and the boxes."""
    rows, firsts = [], []
    for sentence, labels, _ in samples:
        parts = [sentence, *(label.ids[1:] for label in tokenizer.encode_batch(list(labels)))]
        rows.append(np.concatenate(parts))
        firsts.append(np.cumsum([len(part) for part in parts[:-1]]))
        if len(rows[-1]) > MAX_TOKENS:
            raise ModelError(
                f"The paper's model reads {MAX_TOKENS} word pieces, and this sentence with"
                f" {len(labels)} labels has {len(rows[-1])}."
            )
    return Sequences(stacked(rows), stacked(firsts), stacked([boxes for *_, boxes in samples]))


def box_encoding(boxes: Tensor, width: int) -> Tensor:
    """Each of a box's six numbers as sines and cosines, like a position in a sentence."""
    rates = torch.logspace(0, -4, width // (2 * BOX_COLUMNS), device=boxes.device)
    angles = boxes[..., None] * rates  # (batch, objects, 6, rates)
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(-3)  # (batch, objects, width)


class PaperNetwork(nn.Module):
    def __init__(self, bert: dict[str, Any], classes: list[str]) -> None:
        super().__init__()
        self.classes = classes
        self.config = {"bert": bert, "classes": classes}
        settings = DistilBertConfig(**bert)
        self.bert, self.target_bert = DistilBertModel(settings), DistilBertModel(settings)
        self.objects = nn.Linear(settings.dim, 2)
        self.masked = nn.Sequential(
            nn.Linear(settings.dim, settings.dim), nn.GELU(), nn.LayerNorm(settings.dim)
        )
        self.text, self.target = (nn.Linear(settings.dim, len(classes)) for _ in range(2))

    def forward(self, inputs: Sequences) -> tuple[Tensor, Tensor, Tensor]:
        """Logits of being the target and of having its class, and every token's features."""
        words = self.bert.get_input_embeddings()(inputs.tokens)  # (batch, tokens, width)
        real = inputs.firsts > 0  # (batch, objects)
        # Each box's encoding is added to the first token of its label.
        places = inputs.firsts[..., None].expand(-1, -1, words.shape[-1])
        placed = box_encoding(inputs.boxes, words.shape[-1]) * real[..., None]
        features = self.bert(
            inputs_embeds=words.scatter_add(1, places, placed), attention_mask=inputs.tokens != 0
        ).last_hidden_state  # (batch, tokens, width)
        target, named = self.objects(features.gather(1, places)).unbind(-1)  # (batch, objects)
        return target + torch.where(real, 0.0, MASKED), named, features

    def word_logits(self, features: Tensor) -> Tensor:
        return self.masked(features) @ self.bert.get_input_embeddings().weight.T

    def target_class(self, tokens: Tensor) -> Tensor:
        """Logits from the separate classifier, which reads the sentence alone."""
        features = self.target_bert(tokens, attention_mask=tokens != 0).last_hidden_state
        return self.target(features[:, 0])


class PaperModel:
    engine = "torch, with the paper's model"

    def __init__(self, network: PaperNetwork, tokenizer: Tokenizer) -> None:
        self.network, self.tokenizer = network, tokenizer

    @classmethod
    def load(cls, folder: str | Path, device: torch.device) -> PaperModel:
        folder = Path(folder).expanduser()
        for name in ("paper.safetensors", "tokenizer.json"):
            if not (folder / name).is_file():
                raise ModelError(f"{folder} lacks {name}. `languagerefer train paper` writes it.")
        network = load_network(PaperNetwork, "paper", folder).to(device)
        return cls(network, Tokenizer.from_file(str(folder / "tokenizer.json")))

    def prepare(self, scene: Scene) -> None:
        """Nothing can be done ahead: every step depends on the sentence."""

    @torch.inference_mode()
    def believe(self, scene: Scene, text: str) -> Belief:
        """A speaker's heading turns the room to the nearest of the four orientations."""
        frame, device = RoomFrame.of(scene.objects, scene.floor_z), self.network.text.weight.device
        if scene.speaker:
            turns = round((scene.speaker.yaw - frame.heading) / QUARTER_TURN)
            frame = RoomFrame(frame.heading + turns * QUARTER_TURN, frame.origin)
        sentence, labels = self.tokenizer.encode(text).ids, [item.name for item in scene.objects]
        inputs = sequences(self.tokenizer, [(sentence, labels, frame.boxes(scene.objects))])
        target_logits, _, _ = self.network(Sequences(*(part.to(device) for part in inputs)))
        logits = target_logits[0].cpu()
        best = self.network.target_class(torch.tensor([sentence], device=device)).argmax()
        wanted = self.network.classes[int(best)]
        guesses = (sorted(o.names, key=o.names.__getitem__)[-TOP_CLASSES:] for o in scene.objects)
        stays = torch.tensor([wanted in names for names in guesses])
        if stays.any():
            logits = logits + torch.where(stays, 0.0, MASKED)
        return Belief(
            objects=logits.double().softmax(-1).numpy(),
            command=1.0,
            viewpoint=NO_VIEWPOINT,
            by_heading=False,
            similar=np.flatnonzero(stays.numpy()),
        )
