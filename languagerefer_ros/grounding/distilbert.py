"""DistilBERT's first layers in few operations, with only the heads and neurons that matter here."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from languagerefer_ros.networks.layers import masking, self_attention

LAYERS = 3  # of six
WIDTH, HEAD_WIDTH = 768, 64


class Pruning(nn.Module):
    """For each layer: the numbers of what stays, and output weights that make up for the rest."""

    def __init__(self, heads: list[list[int]], neurons: list[list[int]]) -> None:
        super().__init__()
        self.heads, self.neurons = heads, neurons
        self.config = {"heads": heads, "neurons": neurons}
        self.attention = nn.ModuleList(nn.Linear(len(kept) * HEAD_WIDTH, WIDTH) for kept in heads)
        self.feed_forward = nn.ModuleList(nn.Linear(len(kept), WIDTH) for kept in neurons)


class Sublayer(nn.Module):
    """Half of a layer. Its hidden units come in groups, which stay or go as one."""

    group_width: int

    def __init__(self, parts: Sequence[Any], output: nn.Module, norm: nn.Module) -> None:
        """`parts` are linear layers of one size, whose products are taken as one."""
        super().__init__()
        self.parts, self.output, self.norm = len(parts), output, norm
        self.weight = nn.Parameter(torch.cat([part.weight for part in parts]))
        self.bias = nn.Parameter(torch.cat([part.bias for part in parts]))

    def hidden(self, x: Tensor, padding: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, x: Tensor, padding: Tensor) -> Tensor:
        return self.norm(x + self.output(self.hidden(x, padding)))

    def keep(self, groups: list[int], output: nn.Module) -> None:
        rows = torch.arange(len(self.bias)).view(self.parts, -1, self.group_width)[:, groups]
        self.weight = nn.Parameter(self.weight[rows.flatten()])
        self.bias = nn.Parameter(self.bias[rows.flatten()])
        self.output = output


class Attention(Sublayer):
    group_width = HEAD_WIDTH

    def hidden(self, x: Tensor, padding: Tensor) -> Tensor:
        heads = len(self.bias) // (self.parts * HEAD_WIDTH)
        return self_attention(nn.functional.linear(x, self.weight, self.bias), heads, padding)


class FeedForward(Sublayer):
    group_width = 1

    def hidden(self, x: Tensor, padding: Tensor) -> Tensor:
        return gelu(nn.functional.linear(x, self.weight, self.bias))


class DistilBert(nn.Module):
    """From word embeddings (batch, tokens, WIDTH) to features of the same shape."""

    def __init__(self, folder: Path, pruning: Pruning | None) -> None:
        from transformers import DistilBertModel, logging  # seconds, which an export spares

        super().__init__()
        logging.set_verbosity_error()  # it would list the layers that we leave out
        logging.disable_progress_bar()
        bert = DistilBertModel.from_pretrained(folder, n_layers=LAYERS, use_safetensors=True)
        self.positions, self.norm = bert.embeddings.position_embeddings, bert.embeddings.LayerNorm
        self.sublayers: Any = nn.ModuleList()
        for number, layer in enumerate(bert.transformer.layer):
            own = layer.attention
            attention = Attention(
                [own.q_lin, own.k_lin, own.v_lin], own.out_lin, layer.sa_layer_norm
            )
            feed_forward = FeedForward([layer.ffn.lin1], layer.ffn.lin2, layer.output_layer_norm)
            if pruning:
                attention.keep(pruning.heads[number], pruning.attention[number])
                feed_forward.keep(pruning.neurons[number], pruning.feed_forward[number])
            self.sublayers.extend([attention, feed_forward])
        self.eval().requires_grad_(False)

    def placed(self, embeddings: Tensor) -> Tensor:
        """The first layer's input."""
        positions = self.positions.weight[: embeddings.shape[1]]
        return self.norm(embeddings.to(positions.dtype) + positions)

    def forward(self, embeddings: Tensor, mask: Tensor) -> tuple[Tensor]:
        x = self.placed(embeddings)
        padding = masking(mask)[:, None, None].to(x.dtype)
        for sublayer in self.sublayers:
            x = sublayer(x, padding)
        return (x.float(),)
