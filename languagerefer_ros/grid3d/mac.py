"""MAC (Hudson and Manning 2018): one cell of control, read and write, applied four times."""

import torch
from torch import Tensor, nn
from torch.nn.functional import elu

from languagerefer_ros.networks.layers import MASKED

CELLS = 4
WORD_WIDTH = 300
DROPOUT = 0.15


class BidirectionalReader(nn.Module):
    """An LSTM each way that starts at no padding. Packing would make a GPU wait for the CPU."""

    def __init__(self, words: int, size: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, WORD_WIDTH, padding_idx=0)
        self.forwards = nn.LSTM(WORD_WIDTH, size // 2, batch_first=True)
        self.backwards = nn.LSTM(WORD_WIDTH, size // 2, batch_first=True)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's state (questions, tokens, size), and the final ones (questions, size)."""
        last_word = torch.count_nonzero(tokens, dim=1)[:, None] - 1
        places = torch.arange(tokens.shape[1], device=tokens.device)
        mirrored = (last_word - places) % len(places)  # the words reversed, and then the padding
        ahead, _ = self.forwards(self.words(tokens))
        behind, _ = self.backwards(self.words(tokens.gather(1, mirrored)))
        final = torch.cat([ahead, behind], -1).take_along_dim(last_word[..., None], 1)[:, 0]
        return torch.cat([ahead, behind.take_along_dim(mirrored[..., None], 1)], -1), final


class MAC(nn.Module):
    def __init__(self, words: int, answers: int, channels: int, width: int) -> None:
        """A `width` of 128 is the paper's size, at which the cell's vectors have 512 numbers."""
        super().__init__()
        size = 4 * width
        self.reader = BidirectionalReader(words, size)
        # Without the normalisation, MAC is far slower to start learning.
        self.stem = nn.Sequential(
            nn.Conv2d(channels, size, 3, padding=1),
            nn.BatchNorm2d(size),
            nn.ELU(),
            nn.Conv2d(size, size, 3, padding=1),
            nn.BatchNorm2d(size),
            nn.ELU(),
        )
        self.first_memory = nn.Parameter(torch.zeros(size))
        self.steps = nn.ModuleList(nn.Linear(size, size) for _ in range(CELLS))
        self.control = nn.Linear(2 * size, size)
        self.write = nn.Linear(2 * size, size)
        # The read unit's layers. It weighs each place together with the memory, and alone.
        self.memory = nn.Linear(size, size)
        self.knowledge = nn.Linear(size, size)
        self.joint = nn.Linear(size, size)
        self.alone = nn.Linear(size, size)
        self.word_score = nn.Linear(size, 1)
        self.place_score = nn.Linear(size, 1)
        self.dropout = nn.Dropout(DROPOUT)
        self.head = nn.Sequential(nn.Linear(2 * size, size), nn.ELU(), nn.Linear(size, answers))
        # Attention scores are products of several layers' outputs. With torch's smaller default
        # weights they start near zero, and so do their gradients.
        for layer in self.modules():
            if isinstance(layer, nn.Linear | nn.Conv2d) and layer.bias is not None:
                nn.init.xavier_uniform_(layer.weight)
                nn.init.zeros_(layer.bias)

    def forward(self, features: Tensor, tokens: Tensor) -> Tensor:
        """Logits (images, asked, answers), for padded `tokens` (images, asked, tokens)."""
        # (images, asked, tokens, size) and (images, asked, size)
        words, question = (
            part.unflatten(0, tokens.shape[:2]) for part in self.reader(tokens.flatten(0, 1))
        )
        is_padding = (tokens == 0)[..., None]
        places = self.stem(features).flatten(2).mT  # (images, places, size)
        keys, alone = self.knowledge(places)[:, None], self.alone(places)[:, None]
        control, memory = question, self.first_memory.expand_as(question)
        for step in self.steps:
            # Control: attend to the words of this step.
            query = self.control(torch.cat([control, step(question)], -1))
            word_scores = self.word_score(query[:, :, None] * words).masked_fill(is_padding, MASKED)
            control = (word_scores.softmax(2) * words).sum(2)  # (images, asked, size)
            # Read: attend to the places that suit the memory and the control.
            recalled = self.memory(self.dropout(memory))[:, :, None]
            interactions = elu(self.joint(keys * recalled) + alone)  # (images, asked, places, size)
            place_scores = interactions @ (control * self.place_score.weight)[..., None]
            read = place_scores.squeeze(-1).softmax(-1) @ places  # (images, asked, size)
            # Write: merge what was read into the memory.
            memory = self.write(torch.cat([read, memory], -1))
        return self.head(self.dropout(torch.cat([memory, question], -1)))
