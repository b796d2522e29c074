"""Frozen DistilBERT: features for a sentence's tokens, and vectors for any label."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from languagerefer_ros.errors import InputError, ModelError
from languagerefer_ros.hub import hub_folder
from languagerefer_ros.limits import MAX_CHARACTERS, MAX_TOKENS

HUB_NAME = "distilbert/distilbert-base-uncased"
REVISION = "12040accade4e8a0f71eabdb258fecc2e7e948be"
FILES = ("config.json", "model.safetensors", "tokenizer.json")
LAYERS = 3  # of six, which halves the time of a query
WIDTH = 768


def distilbert_folder(folder: str | Path | None = None) -> Path:
    """The user's folder, or else the hub's copy."""
    if folder:
        path = Path(folder).expanduser()
        if missing := [name for name in FILES if not (path / name).is_file()]:
            raise ModelError(f"The DistilBERT folder {path} lacks {', '.join(missing)}.")
        return path
    return hub_folder(HUB_NAME, FILES, REVISION)


class TextEncoder:
    def __init__(
        self, folder: str | Path | None = None, device: torch.device | str = "cpu"
    ) -> None:
        self.folder, self.device = distilbert_folder(folder), torch.device(device)
        self.tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        stored: Any = safe_open(self.folder / "model.safetensors", "pt")
        name = next(key for key in stored.keys() if key.endswith("word_embeddings.weight"))  # noqa: SIM118
        self.embeddings: Tensor = stored.get_tensor(name).float().to(device)
        self._mean = self.embeddings.mean(0)

    @cached_property
    def bert(self) -> nn.Module:
        from transformers import DistilBertModel, logging  # seconds, which an export spares

        logging.set_verbosity_error()  # it would list the layers that we leave out
        logging.disable_progress_bar()
        bert = DistilBertModel.from_pretrained(self.folder, n_layers=LAYERS, use_safetensors=True)
        return bert.eval().requires_grad_(False).to(self.device)

    def words(self, tokens: Tensor) -> Tensor:
        """Unit embeddings. Centred, their cosines tell related words from unrelated ones."""
        return normalize(self.embeddings[tokens] - self._mean, dim=-1)

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.tokenizer.encode(text).ids for text in texts]

    def checked(self, text: str) -> str:
        """A command in plain characters, unless it is empty or too long."""
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"The command is too long: the limit is {MAX_CHARACTERS:,} characters."
            )
        # Word processors and phones curl the apostrophe in "don't".
        plain = unicodedata.normalize("NFKC", text).replace("\u2019", "'")
        plain = plain.encode(errors="ignore").decode()
        (tokens,) = self.tokenize([plain])
        if len(tokens) == 2:
            raise InputError("The command is empty.")
        if len(tokens) > MAX_TOKENS:
            raise InputError(f"The command is too long: the limit is {MAX_TOKENS} word pieces.")
        return plain

    def padded(self, sentences: Sequence[Sequence[int]]) -> Tensor:
        """Token ids (batch, tokens), filled with zeros."""
        rows = [torch.tensor(tokens, dtype=torch.long) for tokens in sentences]
        return pad_sequence(rows, batch_first=True).to(self.device)

    def features(self, tokens: Tensor) -> Tensor:
        """Features (batch, tokens, WIDTH) of padded token ids."""
        return self.bert(tokens, attention_mask=tokens != 0).last_hidden_state

    def label_vectors(self, labels: Sequence[str]) -> Tensor:
        """Unit vectors (labels, 2, WIDTH): of the whole label, and of its last word."""
        phrases = [phrase for label in labels for phrase in (label, label.split()[-1])]
        tokens = self.padded([ids[1:-1] or ids for ids in self.tokenize(phrases)])
        summed = (self.words(tokens) * (tokens != 0)[..., None]).sum(1)
        return normalize(summed).reshape(len(labels), 2, WIDTH)

    def likeness(self, names: Sequence[str], labels: Sequence[str]) -> Tensor:
        """Cosines (names, labels), by the whole or by the last word, whichever is more alike."""
        said, seen = self.label_vectors([*names, *labels]).split([len(names), len(labels)])
        return torch.einsum("nkd,lkd->nlk", said, seen).amax(-1)
