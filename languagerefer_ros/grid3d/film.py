"""FiLM (Perez et al. 2018): the question scales and shifts each channel of four residual blocks."""

import torch
from torch import Tensor, nn

BLOCKS = 4


class FiLM(nn.Module):
    def __init__(self, words: int, answers: int, channels: int, width: int) -> None:
        """A `width` of 128 is the paper's size."""
        super().__init__()
        hidden = width * width // 4
        self.words = nn.Embedding(words, 200, padding_idx=0)
        self.reader = nn.GRU(200, hidden, batch_first=True)
        self.modulation = nn.Linear(hidden, 2 * BLOCKS * width)
        self.stem = nn.Sequential(
            nn.Conv2d(channels + 2, width, 3, padding=1), nn.BatchNorm2d(width), nn.ReLU()
        )
        self.mixes = nn.ModuleList(nn.Conv2d(width + 2, width, 1) for _ in range(BLOCKS))
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(width, width, 3, padding=1), nn.BatchNorm2d(width, affine=False)
            )
            for _ in range(BLOCKS)
        )
        self.head = nn.Sequential(
            *(nn.Conv2d(width + 2, 4 * width, 1), nn.BatchNorm2d(4 * width), nn.ReLU()),
            *(nn.AdaptiveMaxPool2d(1), nn.Flatten()),
            *(nn.Linear(4 * width, 8 * width), nn.BatchNorm1d(8 * width), nn.ReLU()),
            nn.Linear(8 * width, answers),
        )

    def forward(self, features: Tensor, images: Tensor, tokens: Tensor) -> Tensor:
        """Question k, as padded `tokens[k]`, is about `features[images[k]]`."""
        states, last = self.reader(self.words(tokens))[0], (tokens > 0).sum(1) - 1
        question = states[torch.arange(len(tokens)), last]
        modulations = self.modulation(question).unflatten(1, (BLOCKS, 2, -1, 1, 1)).unbind(1)
        x = self.stem(_with_coordinates(features)).index_select(0, images)
        for mix, block, modulation in zip(self.mixes, self.blocks, modulations, strict=True):
            x = mix(_with_coordinates(x)).relu()
            x = x + (block(x) * (1 + modulation[:, 0]) + modulation[:, 1]).relu()
        return self.head(_with_coordinates(x))


def _with_coordinates(x: Tensor) -> Tensor:
    axes = (torch.linspace(-1, 1, side, device=x.device) for side in x.shape[2:])
    grid = torch.stack(torch.meshgrid(*axes, indexing="ij"))
    return torch.cat([x, grid.expand(len(x), -1, -1, -1)], 1)
