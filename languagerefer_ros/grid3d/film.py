"""FiLM (Perez et al. 2018): the question scales and shifts each channel of four residual blocks."""

import torch
from torch import Tensor, nn

BLOCKS = 4
WORD_WIDTH = 200
COORDINATES = 2  # channels that give each cell's row and column


class FiLM(nn.Module):
    def __init__(self, words: int, answers: int, channels: int, width: int) -> None:
        """A `width` of 128 is the paper's size."""
        super().__init__()
        hidden = width * width // 4  # 4,096 at the paper's size
        pooled_width, classifier_width = 4 * width, 8 * width
        self.words = nn.Embedding(words, WORD_WIDTH, padding_idx=0)
        self.reader = nn.GRU(WORD_WIDTH, hidden, batch_first=True)
        self.modulation = nn.Linear(hidden, BLOCKS * 2 * width)  # a scale and a shift
        self.stem = nn.Sequential(
            nn.Conv2d(channels + COORDINATES, width, 3, padding=1), nn.BatchNorm2d(width), nn.ReLU()
        )
        self.mixes = nn.ModuleList(nn.Conv2d(width + COORDINATES, width, 1) for _ in range(BLOCKS))
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(width, width, 3, padding=1), nn.BatchNorm2d(width, affine=False)
            )
            for _ in range(BLOCKS)
        )
        self.head = nn.Sequential(
            nn.Conv2d(width + COORDINATES, pooled_width, 1),
            nn.BatchNorm2d(pooled_width),
            nn.ReLU(),
            nn.AdaptiveMaxPool2d(1),
            nn.Flatten(),
            nn.Linear(pooled_width, classifier_width),
            nn.BatchNorm1d(classifier_width),
            nn.ReLU(),
            nn.Linear(classifier_width, answers),
        )

    def forward(self, features: Tensor, images: Tensor, tokens: Tensor) -> Tensor:
        """Question k, as padded `tokens[k]`, is about `features[images[k]]`."""
        states, _ = self.reader(self.words(tokens))  # (questions, tokens, hidden)
        last_word = torch.count_nonzero(tokens, dim=1) - 1
        question = states[torch.arange(len(tokens)), last_word]  # (questions, hidden)
        # For each block: (questions, scale or shift, width, 1, 1)
        modulations = self.modulation(question).unflatten(1, (BLOCKS, 2, -1, 1, 1)).unbind(1)
        x = self.stem(_with_coordinates(features))  # (images, width, rows, columns)
        x = x.index_select(0, images)  # (questions, width, rows, columns)
        for mix, block, modulation in zip(self.mixes, self.blocks, modulations, strict=True):
            scale, shift = modulation.unbind(1)
            x = mix(_with_coordinates(x)).relu()
            x = x + (block(x) * (1 + scale) + shift).relu()
        return self.head(_with_coordinates(x))


def _with_coordinates(x: Tensor) -> Tensor:
    axes = (torch.linspace(-1, 1, side, device=x.device) for side in x.shape[2:])
    grid = torch.stack(torch.meshgrid(*axes, indexing="ij"))
    return torch.cat([x, grid.expand(len(x), -1, -1, -1)], 1)
