"""The reference model: objects attend to the sentence and to each other, in each of four views.

The names of the layers are the keys of the weights file.
"""

from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, pad

from languagerefer_ros.grounding import features
from languagerefer_ros.grounding.distilbert import WIDTH
from languagerefer_ros.grounding.inputs import OBJECT, PADDING, Rooms, Sentences
from languagerefer_ros.networks.branches import side_by_side
from languagerefer_ros.networks.layers import PairAttention, TextLayer, feed_forward, masking, mlp
from languagerefer_ros.scene.directions import QUARTER_TURN

HEADS = 4
TEXT_LAYERS = 2
PAIR_HIDDEN, PAIR_WIDTH = 48, 24
COMMAND_HIDDEN = 64
DROPOUT = 0.1
WORD_SCALE = 20.0  # brings the entries of a unit word embedding to about unit size
MATCH_SCALE = 3  # does the same for word matches
MOST_MATCH_BIAS = 1.5  # at the start of training, of the head that most seeks an object's name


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


class _Words(NamedTuple):
    """A sentence as one layer attends to it."""

    key: Tensor  # (rows, heads, size, tokens)
    value: Tensor  # (rows, heads, tokens, size)
    bias: Tensor  # (rows, heads, objects, tokens)


def _by_head(x: Tensor) -> Tensor:
    """From (rows, items, width) to (rows, heads, items, size)."""
    return x.unflatten(-1, (HEADS, -1)).transpose(1, 2)


class WordAttention(nn.Module):
    """Cross-attention from objects to tokens, biased towards tokens that match their labels."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))
        self.match = nn.Linear(features.MATCH_FEATURES, HEADS, bias=False)
        with torch.no_grad():  # from heads that ignore an object's own name to heads that seek it
            self.match.weight.copy_(torch.linspace(0, MOST_MATCH_BIAS, HEADS)[:, None])

    def words(self, text: Tensor, mask: Tensor, matches: Tensor, rows: Tensor) -> _Words:
        """For the sentences of the batch that `rows` numbers."""
        key, value = _by_head(self.key(text)).mT, _by_head(self.value(text))
        bias = self.match(matches).permute(0, 3, 1, 2) + masking(mask)[:, None, None]
        parts = key * key.shape[2] ** -0.5, value, bias
        return _Words(*(part.index_select(0, rows) for part in parts))

    def forward(self, x: Tensor, words: _Words) -> Tensor:
        """`x` and the result are (rows, objects, width)."""
        query = _by_head(self.query(self.norm(x)))  # (rows, heads, objects, size)
        weights = (query @ words.key + words.bias).softmax(-1)  # (rows, heads, objects, tokens)
        return self.output((weights @ words.value).transpose(1, 2).flatten(2))


class ReferenceModel(nn.Module):
    def __init__(self, width: int = 128, layers: int = 3) -> None:
        super().__init__()
        self.config = {"width": width, "layers": layers}
        self.in_context = nn.Linear(WIDTH, width)  # of DistilBERT's features
        self.word = nn.Linear(WIDTH, width, bias=False)  # of the word embeddings
        self.text_layers = nn.ModuleList(TextLayer(width, HEADS) for _ in range(TEXT_LAYERS))
        self.text_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(DROPOUT)
        self.command = mlp(2 * width, COMMAND_HIDDEN, 1)
        self.label = nn.Linear(2 * WIDTH, width, bias=False)  # of a label's name and last word
        self.gist = nn.Linear(width, width)  # of the [CLS] token, for every object
        self.object = mlp(features.OBJECT_FEATURES + features.MATCH_FEATURES, width, width)
        self.pair = nn.Linear(features.PAIR_FEATURES, PAIR_HIDDEN)
        self.view_pair = nn.Linear(features.VIEW_PAIR_FEATURES, PAIR_HIDDEN, bias=False)
        self.pair_output = nn.Linear(PAIR_HIDDEN, PAIR_WIDTH, bias=False)
        self.place = mlp(features.VIEW_OBJECT_FEATURES, width, width)
        # Each layer has attention to words (read), to objects (relate), and a feed-forward (think).
        self.read: Any = nn.ModuleList(WordAttention(width) for _ in range(layers + 1))
        self.relate = nn.ModuleList(PairAttention(width, HEADS, PAIR_WIDTH) for _ in range(layers))
        self.think = nn.ModuleList(feed_forward(width) for _ in range(layers + 1))
        self.role = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2))  # named, anchor
        self.score = nn.Sequential(nn.LayerNorm(width), mlp(width, width, 2))  # object, view

    def forward(self, sentences: Sentences, rooms: Rooms, rows: Tensor, views: Tensor) -> Scores:
        """Score sentence and room number `rows[k]` in view `views[k]`, for each k.

        A lone sentence serves every room.
        """
        batch = torch.arange(rooms.boxes.shape[0], device=rows.device)
        mask = sentences.mask.expand(batch.shape[0], -1)  # (batch, tokens)
        rivals, boxes, labels = side_by_side(
            lambda: features.rivalry(rooms),  # (batch, i, j)
            lambda: features.in_view(rooms.boxes[rows], views),  # (rows, objects, 6)
            lambda: rooms.labels @ self.label(rooms.label_vectors.flatten(1) * WORD_SCALE),
        )
        text, matches, measured, places, pairs, view_pairs = side_by_side(
            lambda: self._text(sentences).expand(batch.shape[0], -1, -1),  # (batch, tokens, width)
            lambda: features.word_matches(rooms, sentences),  # (batch, objects, tokens, features)
            lambda: features.object_features(rooms, rivals),  # (batch, objects, features)
            lambda: self._places(rooms, boxes, rivals, rows, views),  # (rows, objects, width)
            lambda: self.pair(features.pair_features(rooms, rivals)),  # (batch, i, j, hidden)
            lambda: self.view_pair(features.view_pair_features(boxes)),  # (rows, i, j, hidden)
        )

        def before_views() -> Tensor:
            """What does not depend on the view is worked out once a room."""
            own = self.object(torch.cat([measured, matches.amax(2) * MATCH_SCALE], -1))
            x = self.dropout(labels + own) + self.gist(text[:, :1])
            x = x + self.read[0](x, self.read[0].words(text, mask, matches, batch))
            return x + self.think[0](x)  # (batch, objects, width)

        x, command, relations, *words = side_by_side(
            before_views,
            lambda: self._command(text, mask),  # (batch,)
            lambda: self.pair_output((pairs.index_select(0, rows) + view_pairs).relu()),
            *(partial(read.words, text, mask, matches, rows) for read in self.read[1:]),
        )
        named, anchor = self.role(x).unbind(-1)  # (batch, objects)

        x, kinds = x.index_select(0, rows) + places, rooms.kinds[rows]  # (rows, objects, width)
        padding = masking(kinds != PADDING)
        for layer, relate in enumerate(self.relate, 1):
            x = x + relate(x, relations, padding)
            x = x + self.read[layer](x, words[layer - 1])
            x = x + self.think[layer](x)
        objects, view_votes = self.score(x).unbind(-1)  # (rows, objects)
        objects = objects + named.index_select(0, rows) + masking(kinds == OBJECT)
        view = (objects.softmax(-1) * view_votes).sum(-1)  # (rows,)
        return Scores(objects, view, named, anchor, command)

    def _text(self, sentences: Sentences) -> Tensor:
        text = self.in_context(sentences.features) + self.word(sentences.words) * WORD_SCALE
        text, padding = self.dropout(text), masking(sentences.mask)[:, None, None]
        for layer in self.text_layers:
            text = layer(text, padding)
        return self.text_norm(text)

    def _command(self, text: Tensor, mask: Tensor) -> Tensor:
        pooled = (text + masking(mask)[..., None]).amax(1)  # (batch, width)
        return self.command(torch.cat([text[:, 0], pooled], -1))[:, 0]

    def _places(
        self, rooms: Rooms, boxes: Tensor, rivals: Tensor, rows: Tensor, views: Tensor
    ) -> Tensor:
        """Where each object lies in each view. `boxes` are in the views already."""
        size = rooms.room_size[rows]
        size = torch.where(views[:, None] % 2 == 0, size, size.flip(-1))
        fronts = rooms.fronts[rows] - views[:, None] * QUARTER_TURN
        return self.place(features.view_object_features(boxes, size, fronts, rivals[rows]))
