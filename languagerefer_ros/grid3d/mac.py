"""MAC (Hudson and Manning 2018): one cell of control, read and write, applied four times."""

import torch
from torch import Tensor, nn
from torch.nn.functional import elu
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from languagerefer_ros.networks.layers import MASKED

CELLS = 4


class MAC(nn.Module):
    def __init__(self, words: int, answers: int, channels: int, width: int) -> None:
        """A `width` of 128 is the paper's size, at which the cell's vectors have 512 numbers."""
        super().__init__()
        size = 4 * width
        self.words = nn.Embedding(words, 300, padding_idx=0)
        self.reader = nn.LSTM(300, size // 2, batch_first=True, bidirectional=True)
        self.stem = nn.Sequential(
            *(nn.Conv2d(channels, size, 3, padding=1), nn.ELU()),
            *(nn.Conv2d(size, size, 3, padding=1), nn.ELU()),
        )
        self.first_memory = nn.Parameter(torch.zeros(size))
        self.steps = nn.ModuleList(nn.Linear(size, size) for _ in range(CELLS))
        self.control, self.write = (nn.Linear(2 * size, size) for _ in range(2))
        self.memory, self.knowledge, self.joint, self.alone = (
            nn.Linear(size, size) for _ in range(4)
        )
        self.word_score, self.place_score = (nn.Linear(size, 1) for _ in range(2))
        self.dropout = nn.Dropout(0.15)
        self.head = nn.Sequential(nn.Linear(2 * size, size), nn.ELU(), nn.Linear(size, answers))

    def forward(self, features: Tensor, images: Tensor, tokens: Tensor) -> Tensor:
        """Question k, as padded `tokens[k]`, is about `features[images[k]]`."""
        packed = pack_padded_sequence(self.words(tokens), (tokens > 0).sum(1).cpu(), True, False)
        states, (ends, _) = self.reader(packed)
        words, question = pad_packed_sequence(states, True)[0], ends.transpose(0, 1).flatten(1)
        places = self.stem(features).flatten(2).mT  # (images, places, size)
        places, keys, alone = (
            part.index_select(0, images)
            for part in (places, self.knowledge(places), self.alone(places))
        )
        control, memory = question, self.first_memory.expand_as(question)
        for step in self.steps:
            wanted = self.control(torch.cat([control, step(question)], -1))
            scores = self.word_score(wanted[:, None] * words) + MASKED * (tokens == 0)[..., None]
            control = (scores.softmax(1) * words).sum(1)
            found = elu(self.joint(keys * self.memory(self.dropout(memory))[:, None]) + alone)
            scores = found @ (control * self.place_score.weight)[..., None]
            read = (scores.softmax(1).mT @ places)[:, 0]
            memory = self.write(torch.cat([read, memory], -1))
        return self.head(self.dropout(torch.cat([memory, question], -1)))
