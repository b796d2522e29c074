"""Several larger reference models, whose joint opinion a small one can be taught."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, pad

from languagerefer_ros.grounding.inputs import Rooms, Sentences
from languagerefer_ros.grounding.network import ReferenceModel, Scores


class Teachers(nn.Module):
    def __init__(self, members: int = 5, width: int = 192, layers: int = 4) -> None:
        super().__init__()
        self.config = {"members": members, "width": width, "layers": layers}
        self.members = nn.ModuleList(ReferenceModel(width, layers) for _ in range(members))

    def forward(
        self, sentences: Sentences, rooms: Rooms, rows: Tensor, views: Tensor
    ) -> list[Scores]:
        return [member(sentences, rooms, rows, views) for member in self.members]


def consensus(opinions: Sequence[Scores], temperature: Tensor | float = 1.0) -> Scores:
    """The logits of the mean probabilities. `temperature` softens each row's choice of object."""
    objects, *yes_or_no = (torch.stack(each).float() for each in zip(*opinions, strict=True))
    choices = pad(objects / temperature, (0, 1)).log_softmax(-1).logsumexp(0)  # "none" is last
    return Scores(
        choices[:, :-1] - choices[:, -1:],
        *(logsigmoid(each).logsumexp(0) - logsigmoid(-each).logsumexp(0) for each in yes_or_no),
    )
