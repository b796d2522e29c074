"""MAC (Hudson and Manning 2018): one cell of control, read and write, applied four times."""

import torch
from torch import Tensor, nn
from torch.nn.functional import elu
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from languagerefer_ros.networks.layers import MASKED

CELLS = 4
WORD_WIDTH = 300
DROPOUT = 0.15


class MAC(nn.Module):
    def __init__(self, words: int, answers: int, channels: int, width: int) -> None:
        """A `width` of 128 is the paper's size, at which the cell's vectors have 512 numbers."""
        super().__init__()
        size = 4 * width
        self.words = nn.Embedding(words, WORD_WIDTH, padding_idx=0)
        self.reader = nn.LSTM(WORD_WIDTH, size // 2, batch_first=True, bidirectional=True)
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

    def forward(self, features: Tensor, images: Tensor, tokens: Tensor) -> Tensor:
        """Question k, as padded `tokens[k]`, is about `features[images[k]]`."""
        lengths = torch.count_nonzero(tokens, dim=1).cpu()
        packed = pack_padded_sequence(
            self.words(tokens), lengths, batch_first=True, enforce_sorted=False
        )
        states, (final_states, _) = self.reader(packed)
        words, _ = pad_packed_sequence(states, batch_first=True)  # (questions, tokens, size)
        question = final_states.transpose(0, 1).flatten(1)  # (questions, size)
        is_padding = (tokens == 0)[..., None]
        places = self.stem(features).flatten(2).mT  # (images, places, size)
        keys = self.knowledge(places).index_select(0, images)  # (questions, places, size)
        alone = self.alone(places).index_select(0, images)
        places = places.index_select(0, images)
        control, memory = question, self.first_memory.expand_as(question)
        for step in self.steps:
            # Control: attend to the words of this step.
            query = self.control(torch.cat([control, step(question)], -1))
            word_scores = self.word_score(query[:, None] * words).masked_fill(is_padding, MASKED)
            control = (word_scores.softmax(1) * words).sum(1)  # (questions, size)
            # Read: attend to the places that suit the memory and the control.
            recalled = self.memory(self.dropout(memory))[:, None]
            interactions = elu(self.joint(keys * recalled) + alone)  # (questions, places, size)
            place_scores = interactions @ (control * self.place_score.weight)[..., None]
            read = (place_scores.softmax(1).mT @ places).squeeze(1)  # (questions, size)
            # Write: merge what was read into the memory.
            memory = self.write(torch.cat([read, memory], -1))
        return self.head(self.dropout(torch.cat([memory, question], -1)))
