"""The reference model: objects read the sentence, then each other, in each of four views."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, pad

from languagerefer_ros.grounding import features
from languagerefer_ros.grounding.inputs import OBJECT, Rooms, Sentences
from languagerefer_ros.grounding.text import WIDTH
from languagerefer_ros.networks.layers import MASKED, PairAttention, feed_forward, mlp

HEADS = 4
PAIR_WIDTH = 24
WORD_SCALE = 20.0


class Scores(NamedTuple):
    """Logits. A row is one sentence in one view."""

    objects: Tensor  # (rows, objects), against "none of these" at zero
    view: Tensor  # (rows,): the speaker may be facing this way
    named: Tensor  # (batch, objects): it is of the class that the sentence asks for
    anchor: Tensor  # (batch, objects): the sentence uses it as a landmark
    command: Tensor  # (batch,): the sentence picks out a place to go

    def choice(self) -> Tensor:
        """log p(object | view), with "none of these" in the last column."""
        return pad(self.objects, (0, 1)).log_softmax(-1)

    def view_weight(self) -> Tensor:
        """The log weight of each view, equal for all where the view does not matter."""
        return logsigmoid(self.view)


class WordAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))
        self.match = nn.Linear(features.MATCH_FEATURES, HEADS, bias=False)
        with torch.no_grad():  # from heads that ignore an object's own name to heads that seek it
            self.match.weight.copy_(torch.linspace(0, 1.5, HEADS)[:, None])

    def forward(
        self, x: Tensor, text: Tensor, mask: Tensor, matches: Tensor, rows: Tensor
    ) -> Tensor:
        query, key, value = (
            part.unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for part in (self.query(self.norm(x)), self.key(text), self.value(text))
        )
        bias = self.match(matches).permute(0, 3, 1, 2) + MASKED * ~mask[:, None, None]
        key, value, bias = (part.index_select(0, rows) for part in (key, value, bias))
        weights = (query @ key.mT * query.shape[-1] ** -0.5 + bias).softmax(-1)
        return self.output((weights @ value).transpose(1, 2).flatten(2))


class ReferenceModel(nn.Module):
    def __init__(self, width: int = 128, layers: int = 3) -> None:
        super().__init__()
        self.config = {"width": width, "layers": layers}
        self.in_context = nn.Linear(WIDTH, width)
        self.word = nn.Linear(WIDTH, width, bias=False)
        self.text_layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, HEADS, 2 * width, 0.0, batch_first=True, norm_first=True
            )
            for _ in range(2)
        )
        self.text_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.1)
        self.command = mlp(2 * width, 64, 1)
        self.label = nn.Linear(2 * WIDTH, width, bias=False)
        self.gist = nn.Linear(width, width)
        self.object = mlp(features.OBJECT_FEATURES + features.MATCH_FEATURES, width, width)
        self.pair = nn.Linear(features.PAIR_FEATURES, 48)
        self.view_pair = nn.Linear(features.VIEW_PAIR_FEATURES, 48, bias=False)
        self.pair_output = nn.Linear(48, PAIR_WIDTH, bias=False)
        self.place = mlp(features.VIEW_OBJECT_FEATURES, width, width)
        self.read = nn.ModuleList(WordAttention(width) for _ in range(layers + 1))
        self.relate = nn.ModuleList(PairAttention(width, HEADS, PAIR_WIDTH) for _ in range(layers))
        self.think = nn.ModuleList(feed_forward(width) for _ in range(layers + 1))
        self.role = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2))
        self.score = nn.Sequential(nn.LayerNorm(width), mlp(width, width, 2))

    def forward(self, sentences: Sentences, rooms: Rooms, rows: Tensor, views: Tensor) -> Scores:
        """Score sentence and room number `rows[k]` in view `views[k]`, for each k.

        A lone sentence serves every room.
        """
        batch = torch.arange(rooms.boxes.shape[0], device=rows.device)
        text = self._text(sentences).expand(batch.shape[0], -1, -1)  # (batch, tokens, width)
        mask = sentences.mask.expand(batch.shape[0], -1)
        matches, rivals = features.word_matches(rooms, sentences), features.rivalry(rooms)
        known = torch.cat([features.object_features(rooms, rivals), matches.amax(2) * 3], -1)
        labels = rooms.labels @ self.label(rooms.label_vectors.flatten(1) * WORD_SCALE)
        x = self.dropout(labels + self.object(known)) + self.gist(text[:, :1])
        x = x + self.read[0](x, text, mask, matches, batch)
        x = x + self.think[0](x)  # (batch, objects, width)
        named, anchor = self.role(x).unbind(-1)

        places, pairs = self._views(rooms, rivals, rows, views)
        x, kinds = x.index_select(0, rows) + places, rooms.kinds[rows]  # (rows, objects, width)
        for layer, relate in enumerate(self.relate, 1):
            x = x + relate(x, pairs, kinds >= 0)
            x = x + self.read[layer](x, text, mask, matches, rows)
            x = x + self.think[layer](x)
        objects, view = self.score(x).unbind(-1)
        objects = objects + named.index_select(0, rows) + MASKED * (kinds != OBJECT)
        summary = torch.cat([text[:, 0], (text + MASKED * ~mask[..., None]).amax(1)], -1)
        view = (objects.softmax(-1) * view).sum(-1)
        return Scores(objects, view, named, anchor, self.command(summary)[:, 0])

    def _text(self, sentences: Sentences) -> Tensor:
        text = self.in_context(sentences.features) + self.word(sentences.words) * WORD_SCALE
        text = self.dropout(text)
        for layer in self.text_layers:
            text = layer(text, src_key_padding_mask=~sentences.mask)
        return self.text_norm(text)

    def _views(
        self, rooms: Rooms, rivals: Tensor, rows: Tensor, views: Tensor
    ) -> tuple[Tensor, Tensor]:
        boxes, size = features.in_view(rooms.boxes[rows], views), rooms.room_size[rows]
        size = torch.where(views[:, None] % 2 == 0, size, size.flip(-1))
        fronts = rooms.fronts[rows] - views[:, None] * (torch.pi / 2)
        places = self.place(features.view_object_features(boxes, size, fronts, rivals[rows]))
        pairs = self.pair(features.pair_features(rooms, rivals)).index_select(0, rows)
        pairs = (pairs + self.view_pair(features.view_pair_features(boxes))).relu()
        return places, self.pair_output(pairs)  # pairs: (rows, i, j, PAIR_WIDTH)
