"""FiLM (Perez et al. 2018): the question scales and shifts each channel of four residual blocks."""

import torch
from torch import Tensor, nn

BLOCKS = 4
WORD_WIDTH = 200
COORDINATES = 2  # channels that give each cell's row and column


class CoordinateConvolution(nn.Module):
    """A convolution of the input and of each cell's row and column.

    It is the sum of two, since a GPU is slow at the odd count of channels that joining them gives.
    """

    def __init__(self, inputs: int, outputs: int, side: int) -> None:
        super().__init__()
        self.of_input = nn.Conv2d(inputs, outputs, side, padding=side // 2, bias=False)
        self.of_coordinates = nn.Conv2d(COORDINATES, outputs, side, padding=side // 2)

    def forward(self, x: Tensor) -> Tensor:
        axes = (torch.linspace(-1, 1, side, device=x.device) for side in x.shape[2:])
        coordinates = torch.stack(torch.meshgrid(*axes, indexing="ij"))[None]
        return self.of_input(x) + self.of_coordinates(coordinates)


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
            CoordinateConvolution(channels, width, 3), nn.BatchNorm2d(width), nn.ReLU()
        )
        self.mixes = nn.ModuleList(CoordinateConvolution(width, width, 1) for _ in range(BLOCKS))
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(width, width, 3, padding=1), nn.BatchNorm2d(width, affine=False)
            )
            for _ in range(BLOCKS)
        )
        self.widen = nn.Sequential(
            CoordinateConvolution(width, pooled_width, 1), nn.BatchNorm2d(pooled_width)
        )
        self.head = nn.Sequential(
            nn.ReLU(),
            nn.Linear(pooled_width, classifier_width),
            nn.BatchNorm1d(classifier_width),
            nn.ReLU(),
            nn.Linear(classifier_width, answers),
        )

    def forward(self, features: Tensor, tokens: Tensor) -> Tensor:
        """Logits (images, asked, answers), for padded `tokens` (images, asked, tokens)."""
        images, asked, _ = tokens.shape
        tokens = tokens.flatten(0, 1)  # (questions, tokens)
        states, _ = self.reader(self.words(tokens))  # (questions, tokens, hidden)
        last_word = torch.count_nonzero(tokens, dim=1) - 1
        question = states.take_along_dim(last_word[:, None, None], 1)[:, 0]  # (questions, hidden)
        # For each block: (questions, scale or shift, width, 1, 1)
        modulations = self.modulation(question).unflatten(1, (BLOCKS, 2, -1, 1, 1)).unbind(1)
        x = self.stem(features).repeat_interleave(asked, 0)  # (questions, width, rows, columns)
        x = x.contiguous(memory_format=torch.channels_last)
        for mix, block, modulation in zip(self.mixes, self.blocks, modulations, strict=True):
            scale, shift = modulation.unbind(1)
            x = mix(x).relu()
            x = x + torch.addcmul(shift, block(x), 1 + scale).relu()
        cells = self.widen(x).flatten(2).mT  # (questions, cells, pooled width)
        return self.head(cells.max(dim=1).values).unflatten(0, (images, asked))
