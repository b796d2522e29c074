"""Frozen DistilBERT: features for a sentence's tokens, and vectors for any label."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import snapshot_download, try_to_load_from_cache
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from languagerefer_ros.errors import InputError, ModelError
from languagerefer_ros.grounding.inputs import Sentences
from languagerefer_ros.limits import MAX_CHARACTERS, MAX_TOKENS

HUB_NAME = "distilbert/distilbert-base-uncased"
REVISION = "12040accade4e8a0f71eabdb258fecc2e7e948be"
FILES = ("config.json", "model.safetensors", "tokenizer.json")
LAYERS = 3  # of six, which halves the time of a query
WIDTH = 768


def distilbert_folder(folder: str | Path | None = None) -> Path:
    """The user's folder, or else the hub's copy. The network is asked only if none is cached."""
    if folder:
        path = Path(folder).expanduser()
        if missing := [name for name in FILES if not (path / name).is_file()]:
            raise ModelError(f"The DistilBERT folder {path} lacks {', '.join(missing)}.")
        return path
    cached = [try_to_load_from_cache(HUB_NAME, name, revision=REVISION) for name in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        return Path(snapshot_download(HUB_NAME, revision=REVISION, allow_patterns=list(FILES)))
    except Exception as error:  # the hub raises its HTTP client's errors as well as its own
        raise ModelError(
            f"DistilBERT is not cached, and the hub did not serve it ({type(error).__name__})."
            " Run `languagerefer download` with a network, or name a folder with `distilbert`."
        ) from error


class TextEncoder(nn.Module):
    words: Tensor

    def __init__(self, folder: str | Path | None = None) -> None:
        super().__init__()
        path = distilbert_folder(folder)
        from transformers import DistilBertModel, logging  # seconds, so only once it is needed

        logging.set_verbosity_error()  # it would list the layers that we leave out
        logging.disable_progress_bar()
        self.tokenizer = Tokenizer.from_file(str(path / "tokenizer.json"))
        self.bert = DistilBertModel.from_pretrained(path, n_layers=LAYERS, use_safetensors=True)
        self.bert.eval().requires_grad_(False)
        table = self.bert.get_input_embeddings().weight
        # Centred, the embeddings' cosines tell related words from unrelated ones.
        self.register_buffer("words", normalize(table - table.mean(0)), persistent=False)

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self.tokenizer.encode_batch(list(texts))]

    def command_tokens(self, text: str) -> list[int]:
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"The command is too long: the limit is {MAX_CHARACTERS:,} characters."
            )
        # Word processors and phones curl the apostrophe in "don't".
        plain = unicodedata.normalize("NFKC", text).replace("\u2019", "'")
        (tokens,) = self.tokenize([plain.encode(errors="ignore").decode()])
        if len(tokens) == 2:
            raise InputError("The command is empty.")
        if len(tokens) > MAX_TOKENS:
            raise InputError(f"The command is too long: the limit is {MAX_TOKENS} word pieces.")
        return tokens

    def read(self, tokens: Sequence[int]) -> Sentences:
        batch = self.padded([tokens])
        return Sentences(self(batch), self.words[batch], batch != 0)

    def padded(self, sentences: Sequence[Sequence[int]]) -> Tensor:
        """Token ids (batch, tokens), filled with zeros."""
        rows = [torch.tensor(tokens, dtype=torch.long) for tokens in sentences]
        return pad_sequence(rows, batch_first=True).to(self.words.device)

    @torch.no_grad()
    def forward(self, tokens: Tensor) -> Tensor:
        """Features (batch, tokens, WIDTH) of padded token ids."""
        return self.bert(tokens, attention_mask=tokens != 0).last_hidden_state

    def label_vectors(self, labels: Sequence[str]) -> Tensor:
        """Unit vectors (labels, 2, WIDTH): of the whole label, and of its last word."""
        phrases = [phrase for label in labels for phrase in (label, label.split()[-1])]
        tokens = self.padded([ids[1:-1] or ids for ids in self.tokenize(phrases)])
        summed = (self.words[tokens] * (tokens != 0)[..., None]).sum(1)
        return normalize(summed).reshape(len(labels), 2, WIDTH)
